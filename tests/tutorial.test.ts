/** Follows docs/tutorial.md as it is written. TEST_RUBRICATE names another `rubricate` to run, such as an installed one. */
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { CLEAN_ENV, COMMAND, REPOSITORY, under, workspace, write } from './support/cli.js';
import { unzip } from './support/zip.js';

const PAGE = fs.readFileSync(join(REPOSITORY, 'docs/tutorial.md'), 'utf8');
const BLOCKS = [...PAGE.matchAll(/([\s\S]*?)```(\w+)\n([\s\S]*?)```/g)].map(([, prose, language, text]) => ({
  prose: prose.replace(/\s+/g, ' ').trim(),
  language,
  text,
}));

/** Times and sizes vary, and a "…" stands for any text. */
function expectAsShown(actual, shown) {
  const steady = (text) => text.trim().replace(/\b[\d.]+ (s|seconds?|MB)\b/g, 'some');
  const parts = steady(shown)
    .split('…')
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  if (!new RegExp(`^${parts.join('[^]*')}$`).test(steady(actual))) expect(steady(actual)).toBe(steady(shown));
}

/** Makes the decisions that the page shows next, with the requests that the review page sends. */
async function review(server) {
  onTestFinished(() => void server.kill('SIGKILL'));
  let printed = '';
  server.all.on('data', (chunk) => {
    printed += chunk;
  });
  await expect.poll(() => printed, { timeout: 60_000 }).toContain('Ctrl-C');
  const address = new URL(/http:\S+/.exec(printed)[0]);
  address.pathname = '/decide';
  const shown = BLOCKS.find(({ prose }) => prose.endsWith('`overrides.yaml`:'));
  for (const { submission, item, credit, note } of parse(shown.text)) {
    const body = JSON.stringify({ names: [submission], item, credit, note });
    expect((await fetch(address, { method: 'POST', body })).status).toBe(200);
  }
  server.kill('SIGINT');
  await server;
  return printed;
}

test('the tutorial works as written, and its last zip gives the reviewed grades', { timeout: 300_000 }, async () => {
  const bin = await workspace();
  await fs.symlink(resolve(process.env.TEST_RUBRICATE ?? COMMAND), join(bin, 'rubricate'));
  const env = { ...CLEAN_ENV, PATH: `${bin}:${process.env.PATH}` };
  let cwd = await workspace();

  async function run(command, shown) {
    const options = { cwd, env, extendEnv: false, all: true, reject: false };
    if (command.startsWith('cd ')) {
      cwd = join(cwd, command.slice(3));
    } else if (command.startsWith('rubricate review')) {
      expectAsShown(await review(execa('bash', ['-c', `exec ${command} --no-open 2>&1`], options)), shown);
    } else {
      const { all, exitCode } = await execa('bash', ['-c', `${command} 2>&1`], options);
      expectAsShown(all.replaceAll('\r\n', '\n'), shown);
      expect(exitCode, command).toBe(0);
    }
  }

  for (const { prose, language, text } of BLOCKS) {
    for (const [, name, from, to] of prose.matchAll(/In `(\S+)`, change `(.+?)` to `(.+?)`/g))
      await write(cwd, { [name]: (await fs.readFile(join(cwd, name), 'utf8')).replace(from, to) });
    // Installing is left to the caller.
    if (language === 'sh') continue;
    if (language === 'console') {
      for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) await run(command, shown);
      continue;
    }
    const [, action, name] = /(Save this as |Add this to the end of |)`(\S+)`:$/.exec(prose);
    if (action.startsWith('Save')) await write(cwd, { [name]: text });
    else if (action.startsWith('Add')) await fs.appendFile(join(cwd, name), text);
    else expectAsShown(await fs.readFile(join(cwd, name), 'utf8'), text);
  }

  const source = await unzip(await fs.readFile(join(cwd, 'autograder.zip')));
  const root = await workspace({
    ...under('source', source),
    'submission/sum.c': await fs.readFile(join(cwd, 'class/ben/sum.c')),
    'submission_metadata.json': {},
  });
  await execa('bash', ['source/run_autograder'], {
    cwd: root,
    env: { ...CLEAN_ENV, AUTOGRADER_ROOT: root },
    extendEnv: false,
  });
  const { score } = await fs.readJson(join(root, 'results/results.json'));
  expect(PAGE).toContain(`\nben,${score},`);
});
