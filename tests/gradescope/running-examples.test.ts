import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { REPOSITORY, workspace } from '../support/cli.js';
import { deploy } from '../support/gradescope.js';

/** Without namespaces, a student's server listens on this machine's own network. */
async function useFreePort(script) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  await fs.writeFile(script, (await fs.readFile(script, 'utf8')).replace(/^port=\d+/m, `port=${port}`));
}

test.each([
  ['counting-server', [2, 2, 3], [/At counts\.c:1[57] your code .* a data race/, /"a third client.*" failed/]],
  ['egg-boxes', [4, 4], [/Eggs: ‹-1›\n +Boxes: 0/]],
  ['existing-autograder', [7], [/"the year 1900" failed[\s\S]*Expected common, got leap/]],
])('%s is graded from its zip', async (name, scores, messages) => {
  const folder = await workspace();
  await fs.copy(join(REPOSITORY, 'examples', name), folder);
  if (name === 'counting-server') await useFreePort(join(folder, 'tests/clients.sh'));
  const filesIn = (inner) =>
    Object.fromEntries(
      fs.readdirSync(join(folder, inner)).map((file) => [file, fs.readFileSync(join(folder, inner, file))]),
    );
  const { submit } = await deploy(folder);
  expect((await submit(filesIn('solution'))).results.score).toBe(10);

  const { results } = await submit(filesIn('submission'));
  expect(results.tests.map(({ score }) => score)).toEqual(scores);
  for (const message of messages)
    expect([results, ...results.tests].map(({ output }) => output).join('\n')).toMatch(message);
});
