import { expect, onTestFinished, test } from 'vitest';
import { openSandbox } from '../../src/sandbox/sandbox.js';
import { LANGUAGES } from '../../src/toolchain/languages/index.js';
import { compileCourseFile, precompile } from '../../src/toolchain/precompiled.js';
import { compileUnit } from '../../src/toolchain/toolchain.js';
import { workspace } from '../support/cli.js';

const MAIN =
  '// Ünïcode\n#include <cstdio>\n#include <utility>\n#include "shape.h"\nint main() { return std::move(area()); }\n';

test('a precompiled header changes no diagnostic', { timeout: 60_000 }, async () => {
  const { signal } = new AbortController();
  const opened = openSandbox({ cache: await workspace(), secrets: [], unconfined: false, signal });
  onTestFinished(opened.close);
  let jobs = [];
  const sandbox = { cache: opened.cache, run: (job) => opened.run(jobs[jobs.push(job) - 1]) };
  const unit = { path: 'main.cpp', flags: ['-Wall', '-I.'], language: LANGUAGES['c++'] };
  const fileWith = (own) => ({
    unit,
    files: new Map(Object.entries({ 'main.cpp': MAIN, ...own }).map(([path, text]) => [path, Buffer.from(text)])),
  });
  await precompile(sandbox, fileWith({}));

  async function compile(own) {
    const file = fileWith(own);
    jobs = [];
    const { output, diagnostics } = await compileCourseFile(sandbox, file, () => true);
    const runs = jobs.map(({ bulk }) => (bulk ? 'quick' : 'ordinary'));
    expect(diagnostics).toEqual((await compileUnit(sandbox, unit, [], file.files)).diagnostics);
    return [runs, output !== undefined, diagnostics[0]?.message];
  }
  const shape = (body) => ({ 'shape.h': `inline int area() { ${body} }\n` });

  expect(await compile(shape('return std::puts("");'))).toEqual([['quick'], true, undefined]);
  expect(await compile(shape('return std::strlen("");'))).toEqual([
    ['quick', 'ordinary'],
    false,
    expect.stringContaining("'strlen' is not a member of 'std'"),
  ]);
  expect(await compile({ ...shape('return 0;'), utility: '#error mine\n' })).toEqual([
    ['ordinary'],
    false,
    '#error mine',
  ]);
});
