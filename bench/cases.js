// One submission, compiled and run on its cases, side by side with a script that uses gradescope-utils.
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { buildImage } from './image.js';
import { COMMAND, doubler, doubling, race } from './measure.js';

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

export async function raceCases(cwd, python, count, rounds) {
  await doubling(cwd, count);
  await fs.outputFile(join(cwd, 'submission/main.c'), doubler());
  await fs.outputFile(join(cwd, 'harness.py'), unittestHarness(count));
  await fs.outputFile(join(cwd, 'checks/__init__.py'), check50Checks(count));
  await fs.outputFile(join(cwd, 'checks/.cs50.yml'), 'check50: true\n');
  const check50 = join(dirname(python), 'check50');
  const { runner, checkGraded } = await buildImage(cwd, join(cwd, 'submission'));
  const times = await race(rounds, {
    run_autograder: runner,
    'gradescope-utils': [python, ['harness.py'], { cwd }],
    'rubricate grade': [process.execPath, [COMMAND, 'grade', 'submission', '--out', 'out'], { cwd }],
    ...(count === 10 &&
      fs.existsSync(check50) && {
        check50: [check50, ['--dev', join(cwd, 'checks'), '-o', 'json'], { cwd: join(cwd, 'submission') }],
      }),
  });
  await checkGraded(10);
  return times;
}
