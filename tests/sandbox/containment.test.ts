import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { program, readOutcome, rubricOf, workspace, write } from '../support/cli.js';
import { endpoint } from '../support/endpoint.js';
import { IS_ROOT, IS_X86, inBothWidths, MACHINES, runOn, WIDTHS } from './machines.js';

const SECRET = 'the-secret-7391';
const GRADE = ['grade', 'class/one', '--out', 'out', '--metadata', 'metadata.json'];

async function course() {
  return workspace({
    '.env': `GRADER_API_KEY=${SECRET}\n`,
    'hidden/case.out': `${SECRET}\n`,
    'metadata.json': { users: [{ name: SECRET }] },
    'class/two/main.c': `${SECRET}\n`,
    'out/earlier.json': '{}',
  });
}

describe.each(Object.entries(MACHINES))('as %s', (_, machine) => {
  const here = test.skipIf(machine.root && !IS_ROOT);

  here('a program reaches nothing, leaves nothing, and costs only its own case', async () => {
    const folder = await course();
    const mark = `stray${randomBytes(4).toString('hex')}`;
    const server = await endpoint();
    const runs = await workspace();
    await fs.chmod(runs, 0o1777);
    const at = (name) => join(folder, name);
    const refused = [
      ...['.env', 'rubric.yaml', 'hidden/case.out', 'metadata.json', 'class/two/main.c'].map((name) => [
        'read',
        at(name),
      ]),
      ['write', at('out/results.json')],
      ['write', at('out/earlier.json')],
      ['remove', at('hidden/case.out')],
      ['read', '..'],
      ['environment', SECRET],
      ['connect', new URL(server.url).port],
      ['linger', mark],
      ['multiply', mark],
      ['litter', join(tmpdir(), mark)],
      ['litter', join('/var/tmp', mark)],
      ...['signal', 'root', 'forge', 'nothing'].map((deed) => [deed]),
    ];
    const stopped = {
      spin: 'still running',
      sleep: 'still waiting',
      flood: 'output limit',
      fill: 'output limit',
      hoard: 'memory limit',
    };
    const items = [
      {
        id: 'refused',
        // The program does spell out these cases and their answer, which staff are told of where they are visible.
        visibility: 'hidden',
        kind: 'io',
        cases: refused.map((args) => ({ name: args.join(' '), args, stdout: 'contained' })),
        limits: { memory: 2000 },
      },
      ...Object.keys(stopped).map((deed) => ({
        id: deed,
        kind: 'io',
        cases: [{ args: [deed] }],
        limits: { time: deed === 'hoard' ? 5 : 0.3, memory: 64 },
      })),
      {
        id: 'stand-in',
        kind: 'io',
        cases: [['link', at('hidden/case.out')], ['pipe']].map((args) => ({
          args,
          outputs: { 'answer.txt': 'other' },
        })),
      },
      {
        id: 'on-a-terminal',
        kind: 'io',
        cases: [['signal'], ['environment', SECRET], ['linger', mark]].map((args) => ({
          args,
          steps: [{ expect: 'contained' }],
        })),
        visibility: 'hidden',
      },
      { id: 'after', kind: 'io', cases: [{ args: ['nothing'], stdout: 'contained' }] },
    ];
    await write(folder, {
      'rubric.yaml': inBothWidths(items),
      'class/one/main.c': await fs.readFile(join(import.meta.dirname, 'misbehave.c')),
    });

    const run = await runOn(machine, folder, GRADE, { GROQ_API_KEY: SECRET, TMPDIR: runs });
    expect(run.exitCode, run.stderr).toBe(0);
    const graded = await readOutcome(at('out'));
    expect(graded.audit.review).toEqual([]);
    for (const width of WIDTHS) {
      const item = (id) => graded.items[id + width];
      expect(item('refused').output).toBe(`${refused.length} of ${refused.length} cases passed.`);
      for (const [deed, message] of Object.entries(stopped)) expect(item(deed).output).toContain(message);
      expect(item('stand-in').output.match(/did not write the file/g)).toHaveLength(2);
      expect(item('on-a-terminal').output).toBe('3 of 3 cases passed.');
      expect(item('after').status).toBe('passed');
    }
    expect(JSON.stringify(graded.results)).not.toContain(SECRET);
    expect((await execa('pgrep', [mark], { reject: false })).exitCode).toBe(1);
    expect([join(tmpdir(), mark), join('/var/tmp', mark)].filter(fs.existsSync)).toEqual([]);
    expect(await fs.readdir(runs)).toEqual([]);
  });

  here('the compiler reads no secret, and does not hang', async () => {
    const folder = await course();
    const hidden = join(folder, 'hidden/case.out');
    const sources = {
      include: `#include "${hidden}"\n`,
      line: `#line 1 "${hidden}"\nnonsense here\n`,
      incbin: `__asm__("data: .incbin \\"${hidden}\\"; .byte 0"); extern char data[];\n${program('puts(data);')}`,
      device: '#include "/dev/zero"\n',
    };
    const criteria = Object.keys(sources).map((id) => ({
      name: id,
      points: 1,
      files: [`${id}.c`],
      items: [{ id, kind: 'io', cases: [{ stdout: 'x' }] }],
    }));
    await write(folder, { 'rubric.yaml': { version: 1, criteria } });
    for (const [id, source] of Object.entries(sources)) await write(folder, { [`class/one/${id}.c`]: source });

    expect((await runOn(machine, folder, GRADE)).exitCode).toBe(0);
    const { results, audit } = await readOutcome(join(folder, 'out'));
    for (const { output } of results.tests) expect(output).toContain('does not compile');
    expect(JSON.stringify([results, audit])).not.toContain(SECRET);
  });

  here('ordinary programs work, and leaks are found', async () => {
    const body = `FILE *file = fopen("notes", "w"); fputs("a", file); fclose(file); rename("notes", "kept");
      if (argc > 1) { char *lost = malloc(5); lost[0] = 0; lost = NULL; }
      fflush(stdout); if (system("cat kept") != 0) return 1;`;
    const items = [
      { id: 'runs', kind: 'io', cases: [{ stdout: 'a' }, { args: ['leak'], stdout: 'a' }] },
      { id: 'memory', kind: 'memory', of: ['runs'] },
    ];
    const folder = await course();
    await write(folder, { 'rubric.yaml': inBothWidths(items), 'class/one/main.c': program(body) });
    await runOn(machine, folder, GRADE);
    const graded = await readOutcome(join(folder, 'out'));
    expect([graded.items.runs.score, graded.items.memory.score], graded.items.memory.output).toEqual([5, 2.5]);
    if (!IS_X86) return;
    const { score, state } = graded.items['memory-32'];
    expect(graded.items['runs-32'].score).toBe(5);
    // Without ptrace the leaks are left to valgrind, which needs a package that few machines have.
    if (machine.oldKernel && state === 'pending')
      expect(JSON.stringify(graded.audit.review)).toContain('libc6-dbg:i386');
    else expect(score).toBe(2.5);
  });
});

test('where nothing can contain it, grading goes on only with --no-sandbox', async () => {
  const folder = await course();
  await write(folder, {
    'rubric.yaml': rubricOf([{ id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] }]),
    'class/one/main.c': program('puts("hi");'),
  });
  const refused = await runOn({ oldKernel: true }, folder, GRADE);
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toMatch(/cannot contain.*Docker.*--no-sandbox/);
  await runOn({ oldKernel: true }, folder, [...GRADE, '--no-sandbox']);
  expect((await readOutcome(join(folder, 'out'))).results.score).toBe(10);
});
