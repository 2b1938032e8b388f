import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { agreement, cohensKappa, distribution, ksDistance } from '../../src/analysis/statistics.js';
import { byNumber, course, EXPORT, ITEMS, scoreOf, work } from '../support/class.js';
import { write } from '../support/cli.js';
import { failure, verdict } from '../support/endpoint.js';

const near = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 9)]));

test('the statistics agree with SciPy and scikit-learn', () => {
  const ours = [0, 2.5, 2.5, 5, 7.5, 10, 10, 4, 6, 9];
  const pairs = [1, 2, 4, 4, 9, 10, 7.5, 4, 3, 9.5].map((theirs, index) => [ours[index], theirs]);
  // From pearsonr, spearmanr, mean_absolute_error, cohen_kappa_score (labels in steps of 0.5), ks_2samp and NumPy.
  const figures = agreement(pairs, 20);
  expect(figures).toMatchObject(
    near({ pearson: 0.8957141600178069, spearman: 0.8456951246605109, kappa: 0.8920165008493084 }),
  );
  expect(figures).toMatchObject(near({ mae: 1.15, mae10: 0.575, bias: 0.25 }));
  expect({ kappa: cohensKappa(pairs), ks: ksDistance(pairs) }).toEqual(near({ kappa: 0.13978494623655924, ks: 0.2 }));
  expect(distribution(ours)).toMatchObject(near({ q1: 2.875, median: 5.5, q3: 8.625, sd: 3.4564754045446673 }));
  expect(agreement(pairs, 20).intervals).toEqual(figures.intervals);
  expect(figures.intervals.mae[0]).toBeLessThan(1.15);
  expect(figures.intervals.mae[1]).toBeGreaterThan(1.15);
});

test('a figure that is not defined is null, not a number', () => {
  expect(
    agreement(
      [
        [5, 1],
        [5, 2],
      ],
      10,
    ),
  ).toMatchObject({ pearson: null, spearman: null, mae: 3.5 });
  expect(agreement([], 10)).toMatchObject({ n: 0, mae: null, kappa: null });
});

const SHEET = 'submission,score,score2,names\ns0,5.5,4.5,unmet\ns1,4,4,0\ns2,9,10,5\ns3,0,0,0\ns9,1,1,\n';
const SAVED = [
  SHEET,
  `Lab 1 grades,,,\n\n${SHEET}`,
  `\ufeffsep=;\r\n${SHEET.replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n')};;;\r\n`,
  Buffer.from(`\ufeff${SHEET.toUpperCase().replaceAll(',', ' \t')}`, 'utf16le'),
];

test('a run is set beside human grades, however the sheet was saved', async () => {
  const script = (request) => (request.prompt.includes('number_3') ? failure(413, {}) : byNumber(request));
  const { folder, regrade, run } = await course(5, { script });
  await regrade();
  for (const sheet of SAVED) {
    await write(folder, { 'human.csv': sheet });
    const { runs, human } = JSON.parse((await run('compare', 'run', '--human', 'human.csv', '--json')).stdout);
    expect(runs).toMatchObject([
      { name: 'run', n: 3, mae: 0.5, pending: 1, unmatched: { human: [expect.stringMatching(/s9/i)], run: ['s4'] } },
    ]);
    expect(runs[0].items).toMatchObject([{ id: 'names', n: 3, disputed: ['s1'] }]);
    expect(human.agreement).toMatchObject({ n: 3, mae: expect.closeTo(2 / 3) });
  }
  expect((await run('compare', 'run', '--human', 'human.csv')).stdout).toMatch(
    /run vs human +3 [\s\S]*left out 1 submission/,
  );
  expect((await fs.readFile(join(folder, 'run/compare.html'), 'utf8')).match(/<svg/g)).toHaveLength(2);

  await write(folder, { 'human.csv': 'submission,score\ns0,4,5\n' });
  expect((await run('compare', 'run', '--human', 'human.csv')).stderr).toContain('row 2 has more cells');
});

test('the page sets the same students side by side, names them, and says which run is nearer and how surely', async () => {
  const script = (request) =>
    request.body.model !== 'harsh'
      ? byNumber(request)
      : request.prompt.includes('number_3')
        ? failure(413, {})
        : verdict('unmet');
  const sheet = (count) =>
    `submission,score\n${Array.from({ length: count }, (_, number) => `s${number},${scoreOf(number)}\n`).join('')}`;
  const { folder, regrade, run } = await course(12, { script, files: { 'few.csv': sheet(5), 'all.csv': sheet(12) } });
  await regrade();
  await run('regrade', 'class', '--out', 'harsh', '--model', 'harsh');
  expect((await run('compare', 'harsh', 'run', '--human', 'all.csv')).stdout).toMatch(
    /^run is nearer to the human grades than harsh: .* same 11 submissions. These data can tell/,
  );
  const { stdout } = await run('compare', 'harsh', 'run', '--human', 'few.csv');
  expect(stdout).toMatch(
    /cannot tell them apart[\s\S]*\n {2}harsh +4 +0.00 .*\n {2}run +4 +5.00 .*\n {2}human +4 +5.00 /,
  );
  const page = await fs.readFile(join(folder, 'run/compare.html'), 'utf8');
  for (const part of ['human (n = 4)</text>', 's2 and s4</text>', 'mean absolute error']) expect(page).toContain(part);
  expect(page).not.toMatch(/Its root|\bKS\b/);
});

test("Gradescope's own sheet is read, and the export's history gives the gain", async () => {
  const sheet =
    'Name,SID,Email,Total Score,Max Points,Status,Submission ID\nA,123,,16,20,Graded,2\nB,456,,16,20,Graded,2\nC,,,2,20,Graded,3\nD,9,,,20,Missing,\n';
  const { regrade, run } = await course(EXPORT, { files: { 'human.csv': sheet } });
  await regrade();
  const { runs } = JSON.parse((await run('compare', 'run', '--human', 'human.csv', '--json')).stdout);
  expect(runs).toMatchObject([{ n: 2, mae: 1.5, gain: 6, unmatched: { human: [], run: [] } }]);
});

test("runs are compared on the items that they have, without staff's corrections", async () => {
  const criteria = [
    { name: 'Code', points: 10, items: ITEMS },
    { name: 'Essay', points: 3, items: [{ id: 'essay', kind: 'staff', ask: 'It is clear.' }] },
  ];
  const script = (request) => (request.body.model === 'harsh' ? verdict('unmet') : byNumber(request));
  const files = {
    'totals.csv': 'submission,score\ns0,8\ns1,7\ns2,11\ns3,0\n',
    'parts.csv': 'submission,score,essay,names\ns0,8,3,unmet\ns1,7,2,met\ns2,11,1,met\ns3,0,0,unmet\n',
    'percent.csv': 'submission,score,essay\ns0,85,3\n',
  };
  const { folder, regrade, run } = await course(4, { script, rubric: { criteria }, files });
  await regrade();
  await run('regrade', 'class', '--out', 'harsh', '--model', 'harsh');
  await write(folder, {
    'overrides.yaml':
      '- { submission: s3, item: names, credit: 1, note: Fine. }\n- { submission: s1, adjust: 2, note: Kind. }\n',
  });
  expect((await run('rescore', 'run')).exitCode).toBe(0);
  const said = async (...args) => (await run('compare', 'run', ...args)).stdout;

  expect(await said('harsh')).toMatch(
    /^Most submissions have no grade yet for essay.*\nharsh differs from run by 2.50 points on average, over 4 sub[\s\S]*corrections of 2 submissions/,
  );
  expect(await said('harsh', '--human', 'totals.csv')).toMatch(/Left out 4 human totals.*a column.*\n.*by 2.50 points/);
  const { runs } = JSON.parse(await said('--human', 'parts.csv', '--json'));
  expect(runs).toMatchObject([{ n: 4, mae: 0, max: 10, items: [{ id: 'names', accuracy: 1 }] }]);
  expect(await said('--human', 'percent.csv')).toMatch(/^Warning: .* s0 has 85 of 13/);
});

test('stability counts repeated runs, and twins that differ only in spacing and comments', async () => {
  const script = ({ body, prompt }) =>
    verdict(body.model === 'fickle' && prompt.includes('6| ') && /^\d+\|$/m.test(prompt) ? 'unmet' : 'met');
  const { regrade, run } = await course({ 'a/main.c': work(2), 'b/main.c': `\n${work(2)}// the same` }, { script });
  await regrade();
  await run('regrade', 'class', '--out', 'second', '--model', 'fickle');
  const { stability, runs } = JSON.parse((await run('compare', 'run', 'second', '--json')).stdout);
  expect(stability).toEqual({ msd: 12.5, variance: 6.25, sd: 2.5, consistency: 1 / 7.25 });
  expect(runs.map(({ twins }) => twins.variance)).toEqual([0, 12.5]);
});

test('calibrate runs each mode three times, uncached, and keeps every reply', async () => {
  const script = (request) =>
    request.prompt.includes('overall grade')
      ? { criteria: [], pass: true, score: 0.7, feedback: '' }
      : byNumber(request);
  const { folder, run, server } = await course(3, {
    script,
    files: { 'human.csv': 'submission,score\ns0,5\ns1,5\ns2,10\ns9,1\n' },
  });
  const { stdout } = await run('calibrate', 'class', '--human', 'human.csv');
  expect(stdout).toMatch(/baseline +3 +– +– +2\.33 .*\n +rubric +3 +1\.00 +1\.00 +0\.00 [\s\S]*no rag mode/);
  expect(stdout.match(/.*matches the rows.*/g)).toEqual(['no submission matches the rows s9.']);
  expect(server.requests).toHaveLength(2 * 3 * 3);
  const audit = await fs.readJson(join(folder, 'calibration/baseline-3/s1/audit.json'));
  expect(audit.exchanges[0].attempts[0].reply).toContain('0.7');
});
