import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { gradeIn, program, rubricate, rubricOf, workspace } from '../support/cli.js';
import { serve } from '../textbook/course.js';

test('a local model is downloaded once, by name and with a progress bar, and one that is broken grades nothing', async () => {
  const weights = Buffer.alloc(3_000_000, 'not a model');
  const paths = [];
  const hub = await serve((request, response) => {
    paths.push(request.url);
    response.writeHead(200, { 'content-length': weights.length }).end(request.method === 'HEAD' ? undefined : weights);
  });
  const cwd = await workspace({
    'rubric.yaml': rubricOf([{ id: 'names', kind: 'judge', ask: 'Names fit.' }]),
    'submission/main.c': program(''),
  });
  const env = {
    GRADER_PROVIDER: 'local',
    GRADER_MODEL: 'owner/small-GGUF/small.gguf',
    HF_ENDPOINT: hub,
    XDG_CACHE_HOME: join(cwd, 'cache'),
  };

  const { stderr } = await rubricate(['grade', 'submission'], { cwd, env });
  expect(stderr).toMatch(/Downloading owner\/small-GGUF\/small.gguf \[=+\] 3\/3 MB/);
  expect(paths[0]).toContain('/owner/small-GGUF/resolve/main/small.gguf');
  expect(globSync('cache/**/*.gguf', { cwd })).toHaveLength(1);

  paths.length = 0;
  const { items, audit } = await gradeIn(cwd, { env });
  expect([items.names.state, paths]).toEqual(['pending', []]);
  expect(audit.review[0].reason).toContain('could not be loaded');
});
