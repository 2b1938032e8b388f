import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { mean, median } from 'simple-statistics';

export const COMMAND = join(import.meta.dirname, '../dist/rubricate.js');
export const ROUNDS = 9;

/** Of all the children that have ended, and theirs. The kernel counts in hundredths. */
function cpuOfChildren() {
  const [user, system] = fs.readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ').slice(13);
  return (Number(user) + Number(system)) / 100;
}

/** The seconds that a command takes, on the clock and of CPU, and its own peak memory, without its children's. */
export async function measure(file, args, options) {
  const [started, cpuBefore] = [performance.now(), cpuOfChildren()];
  const running = execa(file, args, options);
  let megabytes = 0;
  const watch = setInterval(async () => {
    const status = await fs.readFile(`/proc/${running.pid}/status`, 'utf8').catch(() => '');
    megabytes = Math.max(megabytes, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024);
  }, 50);
  const { stdout } = await running.finally(() => clearInterval(watch));
  return { seconds: (performance.now() - started) / 1000, cpu: cpuOfChildren() - cpuBefore, megabytes, stdout };
}

/** The first round only warms the caches. */
export async function race(runners) {
  const rounds = Object.keys(runners).map(() => []);
  for (let round = 0; round <= ROUNDS; round += 1) {
    for (const [index, runner] of Object.values(runners).entries()) rounds[index].push(await measure(...runner));
  }
  for (const [index, name] of Object.keys(runners).entries()) {
    const counted = rounds[index].slice(1);
    console.log(
      `  ${name}: ${(1000 * median(counted.map(({ seconds }) => seconds))).toFixed(0)} ms, ${(1000 * mean(counted.map(({ cpu }) => cpu))).toFixed(0)} ms of CPU, ${Math.max(...counted.map(({ megabytes }) => megabytes)).toFixed(0)} MB`,
    );
  }
}

/** An assignment to double a number, with `count` cases in cases/. */
export async function doubling(folder, count, judged = 0) {
  for (let number = 0; number < count; number += 1) {
    await fs.outputFile(join(folder, `cases/${number}.in`), `${number}\n`);
    await fs.outputFile(join(folder, `cases/${number}.out`), `${2 * number}\n`);
  }
  const items = [
    { id: 'builds', kind: 'compile' },
    { id: 'cases', kind: 'io', cases: 'cases' },
    ...Array.from({ length: judged }, (_, number) => ({
      id: `item-${number}`,
      kind: 'judge',
      ask: `Statement ${number} holds.`,
    })),
  ];
  await fs.outputJson(join(folder, 'rubric.yaml'), { version: 1, criteria: [{ name: 'Work', points: 10, items }] });
}

export const doubler = (name = 'number') =>
  `#include <stdio.h>\nint main(void) {\n    int ${name};\n    if (scanf("%d", &${name}) == 1) printf("%d\\n", 2 * ${name});\n    return 0;\n}\n`;
