// One submission, side by side with other harnesses. Usage: node bench/speed.js PYTHON [TEXTBOOK.pdf]
// PYTHON has check50 and gradescope-utils installed.
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import { countTokens } from 'gpt-tokenizer';
import { median } from 'simple-statistics';
import { slowEndpoint } from './endpoint.js';
import { COMMAND, doubler, doubling, measure } from './measure.js';

const [python, textbook] = process.argv.slice(2).map((path) => resolve(path));
const ROUNDS = 5;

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

/** The first round only warms the caches. */
async function race(runners) {
  const rounds = Object.keys(runners).map(() => []);
  for (let round = 0; round <= ROUNDS; round += 1) {
    for (const [index, runner] of Object.values(runners).entries()) rounds[index].push(await measure(...runner));
  }
  for (const [index, name] of Object.keys(runners).entries()) {
    const counted = rounds[index].slice(1);
    console.log(
      `  ${name}: ${(1000 * median(counted.map(({ seconds }) => seconds))).toFixed(0)} ms, ${Math.max(...counted.map(({ megabytes }) => megabytes)).toFixed(0)} MB`,
    );
  }
}

const root = await fs.mkdtemp(join(tmpdir(), 'rubricate-bench-'));
for (const count of [10, 200]) {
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
    'a shell loop': ['sh', ['-c', SHELL_LOOP], { cwd }],
  });
}

if (textbook) {
  const cwd = join(root, 'sample');
  for (const name of ['rubric.yaml', 'assignment', 'autograder'])
    await fs.copy(join(import.meta.dirname, '..', name), join(cwd, name));
  await fs.copy(textbook, join(cwd, 'textbook/book.pdf'));
  const { env, prompts } = await slowEndpoint();
  console.log('The sample, with that textbook and an endpoint that answers in 1 s');
  await race({
    rubricate: [process.execPath, [COMMAND, 'grade', 'autograder/submission', '--no-cache'], { cwd, env }],
  });
  const calls = prompts.slice(0, prompts.length / (ROUNDS + 1));
  const tokens = calls.reduce((sum, prompt) => sum + countTokens(prompt), 0);
  console.log(
    `  ${calls.length} calls, ${tokens} tokens in: $${((tokens * 0.15 + calls.length * 300 * 0.6) / 1e6).toFixed(4)} as openai/gpt-oss-120b`,
  );
}
await fs.remove(root);
