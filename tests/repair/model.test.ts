import { expect, test } from 'vitest';
import { rubricOf } from '../support/cli.js';
import { endpoint, failure } from '../support/endpoint.js';
import { semester } from '../support/semester.js';
import { cases, HIDDEN, main, regraded, SAMPLES, sum } from './course.js';

const repair = (line, old, text) => ({ slip: 'other', edits: [{ file: 'main.c', line, old, new: text }] });
/** No usual slip explains it. */
const JUNK = '(i ^ 53) << 3';
const READ = 'int a, b; scanf("%d %d", &a, &b);';

test("a model's repair counts only if it is small, fair and passes, and is not asked for again", async () => {
  const proposals = {
    beyond: [repair(6, JUNK, '1'), repair(6, JUNK, 'i /* Hello. */')],
    skeleton: [repair(3, '&b);', '&b); printf("Sum: %d\\n", (a + b) * (b - a + 1) / 2);')],
    table: [repair(4, 'b + 0', 'a < 2 ? 10 : a < 4 ? 12 : b'), repair(99, 'x', 'y')],
  };
  const server = await endpoint(({ prompt }) => {
    const name = /int (beyond|skeleton|table|outage);/.exec(prompt)[1];
    return name === 'outage' ? failure(413, {}) : { repairs: proposals[name] };
  });
  const students = {
    easy: sum('<=', '<'),
    beyond: `${sum('+= i', `+= ${JUNK}`)}int beyond; // Ada Lovelace\n`,
    skeleton: `${main(READ)}int skeleton;\n`,
    table: `${main(READ, 'printf("Sum: %d\\n", b + 0);')}int table;\n`,
    outage: `${main(READ)}int outage;\n`,
  };
  const hidden = { ...HIDDEN, cases: cases({ '4321 4321': 'Sum: 4321' }) };
  const course = await regraded([SAMPLES, hidden], students, {
    rubric: { repair: { credit: 0.5, model: true, max_tokens: 40 } },
    env: server.env,
  });

  const beyond = await course.of('beyond');
  expect([beyond.results.score, beyond.audit.repairs[0].by, beyond.audit.repair.edits[0].after]).toEqual([
    5,
    'model',
    '  total += i;',
  ]);
  for (const name of ['skeleton', 'table']) expect((await course.of(name)).audit.repair, name).toBeUndefined();
  expect((await course.of('outage')).items.samples.state).toBe('pending');
  expect(server.requests).toHaveLength(4);
  for (const { prompt } of server.requests) expect(prompt).not.toMatch(/4321|Lovelace/);

  await course.regrade();
  expect(server.requests.slice(4).map(({ prompt }) => prompt.includes('int outage'))).toEqual([true]);
  expect((await course.of('beyond')).audit).toMatchObject({
    repair: beyond.audit.repair,
    exchanges: beyond.audit.exchanges,
  });
});

test("a model's repair travels with the results, so a resubmission and a regrade give the same grade", async () => {
  const script = (_, count) => ({ repairs: count === 1 ? [repair(6, JUNK, 'i')] : [] });
  const term = await semester(rubricOf([SAMPLES], { repair: { credit: 0.5, model: true, max_tokens: 40 } }), {
    script,
  });
  const zip = await term.pack();
  const scores = [];
  for (const hour of [1, 2]) scores.push((await term.upload('a', hour, sum('+= i', `+= ${JUNK}`), zip)).score);
  await term.exportClass();
  await term.run('regrade', 'export', '--out', 'run');
  expect([scores, await term.totals(), term.server.requests.length]).toEqual([[5, 5], { a: 5 }, 1]);
});
