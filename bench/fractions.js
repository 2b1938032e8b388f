// examples/fractions from its zip, side by side with a plain script that builds and runs the same tests.
import { join } from 'node:path';
import fs from 'fs-extra';
import { buildImage } from './image.js';
import { race } from './measure.js';

/** Each file is compiled once. Like the item, it goes on after a test that fails. */
const SCRIPT = `set -e
compile="g++ -std=c++17 -Wall -Wextra -Isubmission"
$compile -c submission/fraction.cpp
$compile main.cpp fraction.o -o program
$compile tests/fraction_test.cpp fraction.o -lgtest -lgtest_main -pthread -o unit-tests
./unit-tests || true
for input in cases/*.in; do ./program <"$input" | diff - "\${input%.in}.out" || true; done
`;

export async function raceFractions(cwd, rounds) {
  await fs.copy(join(import.meta.dirname, '../examples/fractions'), cwd);
  const { runner, checkGraded } = await buildImage(cwd, join(cwd, 'submission'));
  const times = await race(rounds, { run_autograder: runner, 'g++ script': ['sh', ['-c', SCRIPT], { cwd }] });
  await checkGraded(7);
  return times;
}
