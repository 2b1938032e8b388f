import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { loadAssignment } from '../../src/assignment/load.js';
import { systemPackages } from '../../src/authoring/packages.js';
import { readBuild } from '../../src/toolchain/toolchain.js';
import { grade, program, REPOSITORY, readOutcome, rubricOf, workspace } from '../support/cli.js';
import { IS_ROOT, IS_X86, runOn } from './machines.js';

const build = { flags: ['-m32'] };

describe.skipIf(!IS_X86)('32-bit code', () => {
  test("the filter's numbers are the kernel's, with every wider form of each call", async () => {
    const { stdout } = await execa('gcc', ['-m32', '-E', '-dM', '-include', 'asm/unistd.h', '-xc', '/dev/null']);
    const kernels = [...stdout.matchAll(/__NR_(\w+) (\d+)$/gm)];
    const ours = [
      ...(await fs.readFile(join(REPOSITORY, 'native/launcher/i386.h'), 'utf8')).matchAll(/ I386_([a-z_]\w*)(.*)/g),
    ];
    expect(ours.length).toBeGreaterThan(50);
    for (const [, name, numbers] of ours) {
      const forms = kernels.filter(([, each]) => new RegExp(`^${name}(32|64|_time64)?$`).test(each));
      expect((numbers.match(/\d+/g) ?? []).sort(), name).toEqual(forms.map(([, , number]) => number).sort());
    }
  });

  test('it holds a dialogue, starts 64-bit commands, runs under a script, and has its faults found', async () => {
    const body = `if (argc > 1) { char *block = malloc(4); block[4] = 1; return 0; }
      printf("%d bytes: ", (int)sizeof(long)); getchar(); return system("echo bye");`;
    const steps = [{ expect: '4 bytes: ' }, { send: '' }, { expect: 'bye\n' }];
    const items = [
      { id: 'talks', kind: 'io', cases: [{ steps, compare: 'exact' }, { args: ['overflow'] }] },
      { id: 'script', kind: 'script', run: './program </dev/null | grep "4 bytes"' },
      { id: 'memory', kind: 'memory', of: ['talks'] },
      { id: 'threads', kind: 'memory', of: ['talks'], tool: 'threads' },
    ];
    const { items: found, audit } = await grade(items, program(body), { rubric: { build } });
    expect([found.talks.score, found.script.score], found.talks.output).toEqual([2.5, 2.5]);
    expect(found.memory.inFull).toMatch(/1 of 2[\s\S]*main.c:5.*wrote past the end/);
    expect(found.threads.state).toBe('pending');
    expect(JSON.stringify(audit.review)).toContain('no ThreadSanitizer for 32-bit code');
  });

  const course = () =>
    workspace({
      'rubric.yaml': rubricOf([{ id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] }], { build }),
      'one/main.c': program('puts("hi");'),
    });

  test.skipIf(!IS_ROOT)('where the kernel does not run it, the item is pending', async () => {
    const folder = await course();
    await runOn({ root: true, noNamespaces: true, without32Bit: true }, folder, ['grade', 'one', '--out', 'out']);
    const { items, audit } = await readOutcome(join(folder, 'out'));
    expect([items.runs.state, JSON.stringify(audit.review)]).toEqual([
      'pending',
      expect.stringContaining('not run 32-bit'),
    ]);
  });

  test("the zip's set-up installs what gcc needs for it", async () => {
    expect(systemPackages(await loadAssignment(join(await course(), 'rubric.yaml')))).toContain('gcc-multilib');
  });
});

test("a gcc that lacks the 32-bit headers or libraries is not the student's fault", () => {
  const failedWith = (stderr) => () =>
    readBuild({ ending: { kind: 'exit', status: 1 }, stderr: Buffer.from(stderr), files: new Map() }, 'program');
  const missing = (place, header) => `${place}:27:10: fatal error: ${header}: No such file or directory\n`;
  expect(failedWith(missing('/usr/include/stdio.h', 'bits/libc-header-start.h'))).toThrow('gcc-multilib');
  const linker = ['skipping incompatible /usr/lib/gcc/libgcc.a when searching for -lgcc', 'cannot find -lgcc'];
  expect(failedWith(linker.map((line) => `/usr/bin/ld: ${line}\n`).join(''))).toThrow('gcc-multilib');
  expect(failedWith(missing('main.c', 'sys/nothing.h'))().diagnostics).toHaveLength(1);
});
