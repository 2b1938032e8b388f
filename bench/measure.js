import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { mean, median } from 'simple-statistics';

export const COMMAND = join(import.meta.dirname, '../dist/rubricate.js');

/** Of all the children that have ended, and theirs. The kernel counts in hundredths. */
function cpuOfChildren() {
  const [user, system] = fs.readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ').slice(13);
  return (Number(user) + Number(system)) / 100;
}

/** Of the Node that a process is, or that it has started. Compilers and student code have limits of their own. */
function peakMegabytes(pid) {
  try {
    const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
    if (!/^Name:\s+(ba)?sh$/m.test(status)) return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return Math.max(0, ...children.map(peakMegabytes));
  } catch {
    return 0;
  }
}

/** The seconds that a command takes, on the clock and of CPU, and its peak memory. */
export async function measure(file, args, options) {
  const cpuBefore = cpuOfChildren();
  // With that variable, Node 20 reads every certificate at each start.
  const running = execa(file, args, { ...options, env: { ...options?.env, NODE_EXTRA_CA_CERTS: undefined } });
  // Forking this process is no part of the command's time.
  const started = performance.now();
  let megabytes = 0;
  const watch = setInterval(() => {
    megabytes = Math.max(megabytes, peakMegabytes(running.pid));
  }, 50);
  const { stdout } = await running.finally(() => clearInterval(watch));
  return { seconds: (performance.now() - started) / 1000, cpu: cpuOfChildren() - cpuBefore, megabytes, stdout };
}

/** The runners take turns. A first round warms the caches, and is not counted. */
export async function race(count, runners) {
  const rounds = Object.keys(runners).map(() => []);
  for (let round = 0; round <= count; round += 1) {
    for (const [index, runner] of Object.values(runners).entries()) rounds[index].push(await measure(...runner));
  }
  return Object.keys(runners).map((name, index) => {
    const counted = rounds[index].slice(1);
    const seconds = median(counted.map((each) => each.seconds));
    const cpu = mean(counted.map((each) => each.cpu));
    const megabytes = Math.max(...counted.map((each) => each.megabytes));
    console.error(`  ${name}: ${seconds.toFixed(3)} s, ${cpu.toFixed(3)} s of CPU, ${megabytes.toFixed(0)} MB`);
    return { seconds, cpu, megabytes };
  });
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
