import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { rubricate, rubricOf, workspace, write } from '../support/cli.js';
import { endpoint, failure } from '../support/endpoint.js';
import { embeddingServer, NOTES } from './course.js';

const EVERYDAY = 'Borrowed space gets handed back.';

async function course(files = NOTES) {
  const { baseUrl } = await embeddingServer();
  const textbook = { sources: ['notes'], rerank: false, embedder: { provider: 'compatible', base_url: baseUrl } };
  const rubricWith = (keys) => rubricOf([{ id: 'tidy', kind: 'judge', ask: EVERYDAY, ...keys }], { textbook });
  const cwd = await workspace({ 'rubric.yaml': rubricWith({}), ...files });
  return { cwd, rubricWith, run: (args, env) => rubricate(args, { cwd, env }) };
}

it('with a key, an item is restated once, and is found from then on without one', async () => {
  const { cwd, run } = await course();
  const refusing = await endpoint(() => failure(401, { message: 'Wrong key.' }));
  expect(await run(['index'], refusing.env)).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('as it was written'),
  });

  const model = await endpoint(() => ({ restated: 'Release each heap block.' }));
  expect((await run(['index'], model.env)).stdout).toMatch(/restated 1 item[\s\S]*0 had to be embedded/);
  await fs.remove(join(cwd, '.rubricate/index'));
  const searched = await run(['search', EVERYDAY, '--json'], model.env);
  expect([JSON.parse(searched.stdout)[0].heading, model.requests.length]).toEqual(['Leaks', 1]);
  expect((await run(['check'])).stdout).toMatch(
    /"tidy" cites “Leaks \(memory.md\)”.\n.*looked up as “Release each heap block.”/,
  );
});

it('without one, check lists the nearest sections as entries that `read` takes', async () => {
  const twice = {
    'notes/a.md': '# Summary\n\nOne thing.',
    'notes/b.md': '# Summary\n\nAnother.\n\n# "Odd": title\n\nMore.',
  };
  const { cwd, run, rubricWith } = await course(twice);
  const keys = parse(/"tidy" cites nothing.*\n +(read: .*)/.exec((await run(['check'])).stdout)[1]);
  expect(keys.read.toSorted()).toEqual(['"Odd": title', 'a.md: Summary', 'b.md: Summary']);
  expect((await run(['search', EVERYDAY])).stdout).toMatch(/nothing on that. Nearest to it: .*“Summary \(a.md\)”/);
  await write(cwd, { 'rubric.yaml': rubricWith(keys) });
  expect((await run(['check'])).stdout).toMatch(/"tidy" cites .*Summary \(a.md\)/);
});
