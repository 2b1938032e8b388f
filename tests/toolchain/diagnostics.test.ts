import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSandbox } from '../../src/sandbox/sandbox.js';
import { c } from '../../src/toolchain/languages/c.js';
import { compileUnit, diagnoseInDetail } from '../../src/toolchain/toolchain.js';
import { workspace } from '../support/cli.js';

const SOURCE = 'int twice;\nlong twice;\nint main(void) {\n\t/* é */ return 0\n}\n';

test('columns in bytes, notes and fix-its go only to a caller that asks for them', async () => {
  const { signal } = new AbortController();
  const sandbox = openSandbox({ cache: join(await workspace({}), 'cache'), secrets: [], unconfined: true, signal });
  onTestFinished(() => sandbox.close());
  const files = new Map([['main.c', SOURCE]]);
  const unit = { path: 'main.c', flags: ['-fdiagnostics-parseable-fixits'], language: c };
  const place = (line, column) => ({ file: 'main.c', line, column });

  const detailed = await diagnoseInDetail(sandbox, unit, [], files);
  expect(detailed.map(({ details }) => details)).toEqual([
    { column: 6, notes: [place(1, 5)], fixIts: [] },
    { column: 19, notes: [], fixIts: [{ start: place(4, 19), end: place(4, 19), text: ';' }] },
  ]);
  const { diagnostics } = await compileUnit(sandbox, unit, [], files);
  expect(diagnostics).toStrictEqual(detailed.map(({ details, ...rest }) => rest));
});
