// One submission, side by side with other harnesses. Usage: node bench/speed.js PYTHON
// PYTHON has check50 and gradescope-utils installed.
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import { COMMAND, doubler, doubling, race } from './measure.js';

const python = resolve(process.argv[2]);

const check50Checks = (count) => `import check50, check50.c

@check50.check()
def compiles():
    """compiles"""
    check50.c.compile("main.c", cc="gcc", ggdb=False)
${Array.from({ length: count }, (_, n) => `\n@check50.check(compiles)\ndef case_${n}():\n    """${n}"""\n    check50.run("./main").stdin("${n}", prompt=False).stdout("${2 * n}").exit(0)\n`).join('')}`;

const unittestHarness = (count) => `import subprocess, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

class Cases(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run(["gcc", "-Wall", "-Wextra", "submission/main.c", "-o", "main"], check=True)

def case(n):
    def test(self):
        run = subprocess.run(["./main"], stdin=open(f"cases/{n}.in"), capture_output=True, text=True, timeout=2)
        self.assertEqual(run.stdout, open(f"cases/{n}.out").read())
    return test

for n in range(${count}):
    setattr(Cases, f"test_{n}", case(n))
JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Cases))
`;
const SHELL_LOOP =
  'gcc -Wall -Wextra submission/main.c -o main && for input in cases/*.in; do ./main <"$input" | cmp - "$(dirname "$input")/$(basename "$input" .in).out"; done';

const root = await fs.mkdtemp(join(tmpdir(), 'rubricate-bench-'));
for (const count of [10, 200, 2000]) {
  const cwd = join(root, `${count}`);
  await doubling(cwd, count);
  const files = {
    'submission/main.c': doubler(),
    'checks/__init__.py': check50Checks(count),
    'checks/.cs50.yml': 'check50: true\n',
    'harness.py': unittestHarness(count),
  };
  for (const [name, text] of Object.entries(files)) await fs.outputFile(join(cwd, name), text);
  console.log(`gcc and ${count} cases`);
  await race({
    rubricate: [process.execPath, [COMMAND, 'grade', 'submission', '--out', 'out'], { cwd }],
    ...(count === 10 && {
      check50: [
        join(dirname(python), 'check50'),
        ['--dev', join(cwd, 'checks'), '-o', 'json'],
        { cwd: join(cwd, 'submission') },
      ],
    }),
    'gradescope-utils': [python, ['harness.py'], { cwd }],
    ...(count <= 200 && { 'a shell loop': ['sh', ['-c', SHELL_LOOP], { cwd }] }),
  });
}
await fs.remove(root);
