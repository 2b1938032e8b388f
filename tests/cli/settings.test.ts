import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLEAN_ENV, grade, program, REPOSITORY, rubricate, rubricOf, workspace } from '../support/cli.js';
import { endpoint } from '../support/endpoint.js';

const ITEMS = [{ id: 'names', kind: 'judge', ask: 'Names are good.' }];
const CODE = program('');

test('flags beat the environment, which beats .env, which beats the rubric', async () => {
  const server = await endpoint();
  const rubric = { model: { provider: 'compatible', base_url: server.url, name: 'rubric' } };
  const files = { '.env': '\ufeff# a note\r\nexport GRADER_MODEL="dotenv"\r\n' };
  const env = { GRADER_MODEL: 'environment' };
  for (const options of [{}, { files }, { files, env }, { files, env, args: ['--model', 'flag'] }])
    await grade(ITEMS, CODE, { rubric, ...options });
  expect(server.requests.map(({ body }) => body.model)).toEqual(['rubric', 'dotenv', 'environment', 'flag']);
});

test("a provider's key and headers go to no other provider", async () => {
  const server = await endpoint();
  const keys = {
    GROQ_API_KEY: 'groq-key',
    OPENAI_API_KEY: 'openai-key',
    GEMINI_API_KEY: 'gemini-key',
    OPENAI_CUSTOM_HEADERS: 'x-own: openai-key',
  };
  for (const GRADER_PROVIDER of ['', 'groq', 'gemini']) {
    await grade(ITEMS, CODE, {
      rubric: { model: { provider: 'groq' } },
      env: { ...server.env, ...keys, GRADER_PROVIDER },
    });
  }
  expect(server.requests.map(({ headers }) => JSON.stringify(headers).match(/\w+-key/g))).toEqual([
    null,
    ['groq-key'],
    ['gemini-key'],
  ]);
});

test('without its key a provider is not called, nor swapped for another', async () => {
  const server = await endpoint();
  const { items, audit } = await grade(ITEMS, CODE, { env: { ...server.env, GRADER_PROVIDER: 'groq' } });
  expect([items.names.state, server.requests.length]).toEqual(['pending', 0]);
  expect(audit.review[0].reason).toContain('GROQ_API_KEY');
});

test('a local model that cannot be loaded leaves items pending, with the cure', async () => {
  const { items, audit } = await grade(ITEMS, CODE, {
    env: { GRADER_PROVIDER: 'local', GRADER_MODEL: './absent.gguf' },
  });
  expect(items.names.state).toBe('pending');
  expect(audit.review[0].reason).toContain('GRADER_MODEL');
});

test.each([
  [['grade', 'main.c'], { GRADER_PROVIDER: 'grok' }, 'no provider "grok"'],
  [['grade', 'main.c'], { GRADER_BASE_URL: 'localhost:8080' }, 'must be an address'],
  [['grade', 'main.c'], { GRADER_DEADLINE: '5m' }, 'number of seconds'],
  [['grade', 'absent'], {}, 'no submission at absent'],
  [['grade', 'main.c', '--metadata', 'main.c'], {}, 'Cannot read the metadata'],
  [['grade', 'main.c', '--rubric', 'absent.yaml'], {}, 'Cannot read the rubric'],
  [['grade'], {}, 'missing required argument'],
  [['index'], {}, 'names no textbook'],
  [['explain', 'main.c'], {}, 'holds no audit record'],
  [['pack'], { GRADER_PROVIDER: 'local' }, 'preview'],
  [['pack', '--with-key'], {}, 'needs a key'],
])('%j with %j is wrong usage', async (args, env, message) => {
  const run = await rubricate(args, { cwd: await workspace({ 'rubric.yaml': rubricOf(ITEMS), 'main.c': CODE }), env });
  expect([run.exitCode, run.stdout]).toEqual([2, '']);
  expect(run.stderr).toContain(message);
});

test('the library grades as the command does', async () => {
  const cwd = await workspace({ 'rubric.yaml': rubricOf([{ id: 'builds', kind: 'compile' }]), 'main.c': CODE });
  const script = `import { gradeSubmission } from '${join(REPOSITORY, 'dist/index.js')}'; console.log((await gradeSubmission('main.c')).results.score);`;
  expect(
    (
      await execa(process.execPath, ['--input-type=module', '-e', script], {
        cwd,
        env: { ...CLEAN_ENV, FORCE_COLOR: '0' },
        extendEnv: false,
      })
    ).stdout,
  ).toBe('10');
});
