import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { loadAssignment } from '../../src/assignment/load.js';
import { systemPackages } from '../../src/authoring/packages.js';
import { grade, program, rubricate, rubricOf, under, workspace } from '../support/cli.js';
import { zipOf } from '../support/zip.js';

const runs = { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] };
const statuses = (items) => Object.fromEntries(Object.entries(items).map(([id, { status }]) => [id, status]));

/** A criterion for each way of building main.c with these flags, and for each set of them. */
async function gradeWith(flagSets, item, code) {
  const ways = Object.entries(flagSets).flatMap(([name, flags]) => [
    [`${name}-plain`, { flags: [flags] }],
    [`${name}-make`, { provide: `${name}/Makefile`, make: { program: 'main' } }],
  ]);
  const [[first, flags]] = Object.entries(flagSets);
  const cmake = { program: 'main', options: [`-DCMAKE_C_FLAGS=${flags}`] };
  const criteria = [...ways, [`${first}-cmake`, { provide: 'CMakeLists.txt', cmake }]].map(([id, build]) => ({
    name: id,
    points: 1,
    build,
    items: [{ ...item, id }],
  }));
  const files = {
    'CMakeLists.txt': 'project(p C)\nadd_executable(main main.c)\n',
    ...Object.fromEntries(
      Object.entries(flagSets).map(([name, each]) => [`${name}/Makefile`, `CFLAGS = ${each}\nmain: main.c\n`]),
    ),
  };
  const { items } = await grade([], code, { rubric: { criteria }, files });
  return { items, failed: Object.keys(items).filter((id) => items[id].status !== 'passed') };
}

test("an unchecked scanf fails under -O2 -Werror, as with Ubuntu's gcc, unless the course says otherwise", async () => {
  const flagSets = {
    usual: '-O2 -Werror',
    unfortified: '-O2 -Werror -U_FORTIFY_SOURCE',
    zero: '-O2 -Werror -D_FORTIFY_SOURCE=0',
    unoptimised: '-O2 -O0 -Werror -Wno-format',
  };
  const { items, failed } = await gradeWith(flagSets, { kind: 'compile' }, program('int n; scanf("%d", &n);'));
  expect(failed).toEqual(['usual-plain', 'usual-make', 'usual-cmake']);
  for (const id of failed) expect(items[id].inFull).toMatch(/main\.c:5: error: ignoring return value of .scanf/);
});

test("a small overflow on the stack ends the program, as with Ubuntu's gcc", async () => {
  const code = program('long spare = 0; char word[8]; memset(word, 1, 8 + argc); puts("hi");');
  const { failed } = await gradeWith({ usual: '-w', bare: '-w -fno-stack-protector' }, runs, code);
  expect(failed).toEqual(['usual-plain', 'usual-make', 'usual-cmake']);
});

test("a format that is not a literal is warned of, as with Ubuntu's gcc, and in a script's own build too", async () => {
  const script = {
    id: 'script',
    kind: 'script',
    run: 'mkdir b && cd b && cc -c ../main.c 2>&1 | grep -q Wformat-security',
  };
  const { items } = await grade([{ id: 'builds', kind: 'compile' }, script], program('printf(argv[0]);'), {
    rubric: { build: { flags: ['-Werror'] } },
  });
  expect(items.builds.output).toContain('-Werror=format-security');
  expect(items.script.status).toBe('passed');
});

test('templates and tables are taken from whichever files are included', async () => {
  const code = under('hw', {
    'main.cpp': '#include <stdio.h>\n#include "Box.h"\nint main() { puts(same(WORD)); }\n',
    'box.h': 'template <class T> T same(T);\n#include "box.tcc"\n',
    'box.tcc': '#include "box.template"\ntemplate <class T> T same(T t) { again: if (!t) goto again; return t; }\n',
    'box.template': '#include "word.def"\n',
    'word.def': '#define WORD "hi"\n',
    'notes.txt': 'unused',
  });
  const { items, audit } = await grade([runs, { id: 'rule', kind: 'rule', forbid_constructs: 'goto' }], code, {
    rubric: { build: { language: 'c++' } },
  });
  expect(statuses(items)).toEqual({ runs: 'passed', rule: 'failed' });
  expect(items.rule.output).toContain('box.tcc:2');
  expect(JSON.stringify(audit)).not.toContain('notes.txt');
});

const LEAK = program('puts(strcpy(malloc(3), "hi"));');

test.each([
  ['as a prerequisite', { Makefile: 'app: Main.c\n\tgcc -o app Main.c\n', 'Main.c': LEAK }],
  ['as an object', { Makefile: 'app: Main.o\n\tgcc -o app $^\n', 'Main.c': LEAK }],
  ['in a command, with its folder', { Makefile: 'app:\n\tgcc -o app src/Main.c\n', 'src/Main.c': LEAK }],
])('a Makefile finds the file that we renamed, named %s', async (_, code) => {
  const { items } = await grade(
    [runs, { id: 'memory', kind: 'memory', of: 'runs' }, { id: 'rule', kind: 'rule', forbid: 'strcpy' }],
    code,
    { rubric: { files: ['Makefile', 'main.c'], build: { make: { program: 'app' } } } },
  );
  expect(statuses(items)).toEqual({ runs: 'passed', memory: 'failed', rule: 'failed' });
  for (const id of ['memory', 'rule']) expect(items[id].inFull).toContain('main.c:5');
});

const LIBRARY = {
  'lib/word.c': 'const char *word(void) { return "hi"; }\n',
  'lib/word.h': 'const char *word(void);\n',
};
const USES_LIBRARY = `#include <word.h>\n${program('puts(word());')}`;

test.each([
  'LIBD := lib\napp: main.c $(wildcard $(LIBD)/*.c)\n\tgcc -I $(LIBD) -o $@ $^\n',
  'PARTS := lib\napp: main.c $(foreach part,$(PARTS),$(wildcard $(part)/*.c))\n\tgcc -o $@ $^\n',
])('a provided folder lies where make looks for it: %j', async (Makefile) => {
  const { items } = await grade([runs, { id: 'script', kind: 'script', run: 'test -f lib/word.c' }], USES_LIBRARY, {
    files: { Makefile, ...LIBRARY },
    rubric: { build: { provide: ['Makefile', 'lib'], make: { program: 'app' } } },
  });
  expect(statuses(items)).toEqual({ runs: 'passed', script: 'passed' });
});

test.each([
  ['a rule for anything', 'app: main.o\n%:\n\tgcc $^ -o $@\n'],
  ['a download', 'app: main.c words.h\n\tgcc -o $@ $<\nwords.h:\n\tfalse https://example.org/words.h\n'],
])('%s does not fail on a file that is there already', async (_, Makefile) => {
  const code = { Makefile, 'main.c': LEAK, 'words.h': '' };
  const { items } = await grade([runs, { id: 'memory', kind: 'memory', of: 'runs' }], code, {
    rubric: { build: { make: { program: 'app' } } },
  });
  expect(statuses(items)).toEqual({ runs: 'passed', memory: 'failed' });
  expect(items.memory.output).toContain('main.c:5');
});

test("a file of the course's does not stand in for one that the student left out", async () => {
  const { items } = await grade([runs], USES_LIBRARY, {
    files: { Makefile: 'app: main.c src/word.c\n\tgcc -Ilib -o $@ $^\n', ...LIBRARY },
    rubric: { build: { provide: ['Makefile', 'lib'], make: { program: 'app' } } },
  });
  expect(items.runs.inFull).toContain("No rule to make target 'src/word.c'");
});

test("gcc stands in for clang without clang's own flags, and check shows the build", async () => {
  const flags = '-ferror-limit=1 -Qunused-arguments -Weverything -Werror=gnu -Xclang -x -Wall -Werror';
  const unit = { id: 'unit', kind: 'unit', tests: 'unit.c' };
  const folder = await workspace({
    'rubric.yaml': rubricOf([runs, unit, { id: 'memory', kind: 'memory', of: 'runs' }], {
      solution: 'solution',
      build: { provide: ['Makefile', 'lib'], make: { program: 'app' } },
    }),
    Makefile: `app:\n\tclang-99 ${flags} -o app main.c lib/word.c\n`,
    ...LIBRARY,
    'unit.c': '#include <assert.h>\nint one(void);\nvoid test_one(void) { assert(one() == 1); }\n',
    'solution/main.c': `int one(void) { return 1; }\n${USES_LIBRARY.replace('<word.h>', '"word.h"')}`,
  });
  const { stdout } = await rubricate(['check'], { cwd: folder });
  expect(stdout).toMatch(
    /make builds the solution\.\s+The folder held:\s+\.\/ {2}main\.c, Makefile\s+lib\/ {2}word\.c, word\.h/,
  );
  expect(stdout).toContain(`clang-99 ${flags} -o app main.c lib/word.c`);
  expect(stdout).toContain(
    'clang-99, without -ferror-limit=1, -Qunused-arguments, -Weverything, -Werror=gnu and -Xclang.',
  );
  expect(stdout).toContain('The solution passes every test.');
});

test('check shows the folder, the commands and the errors of a build that fails', async () => {
  const folder = await workspace({
    'rubric.yaml': rubricOf([runs], { solution: 'solution', build: { make: { program: 'app' } } }),
    'solution/Makefile': 'app:\n\t@gcc -o app main.c other.c\n',
    'solution/main.c': program(''),
  });
  const { stdout, exitCode } = await rubricate(['check'], { cwd: folder });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /make does not build the solution[\s\S]*main\.c, Makefile\s+It ran:\s+gcc -o app main\.c other\.c\s+It said:.*\n.*other\.c: No such file/,
  );
});

test('a document or a program under the name of a source is called what it is', async () => {
  const code = program('puts("hi");');
  const uploads = {
    'rich text (RTF)': `{\\rtf1\\ansi{\\fonttbl\\f0 Menlo;}\n\\f0 ${code.replaceAll('\n', '\\\n')}}`,
    'a Word document': await zipOf({ '[Content_Types].xml': '<Types/>', 'word/document.xml': code }),
    'a PDF': '%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n',
    'a web page (HTML)': `\n<!DOCTYPE html>\n<html><body><pre>${code}</pre></body></html>`,
    'a compiled program': fs.readFileSync('/bin/true'),
  };
  const criteria = Object.keys(uploads).map((name, index) => ({
    name,
    points: 1,
    files: [`part${index}.c`],
    items: [
      { id: `builds${index}`, kind: 'compile' },
      { ...runs, id: `runs${index}` },
    ],
  }));
  criteria[0].items.push({ id: 'unit0', kind: 'unit', tests: 'unit.c' });
  criteria[1].build = { provide: 'Makefile', make: { program: 'part1' } };
  const { items } = await grade([], Object.fromEntries(Object.values(uploads).map((each, i) => [`part${i}.c`, each])), {
    rubric: { criteria },
    files: { Makefile: 'part1: part1.c\n', 'unit.c': 'int one(void);\nvoid test_one(void) { one(); }\n' },
  });
  for (const [id, { status, inFull: output }] of Object.entries(items)) {
    expect(status).toBe('failed');
    expect(output).toContain(`part${id.at(-1)}.c is ${Object.keys(uploads)[id.at(-1)]}`);
    expect(output).not.toMatch(/stray|expected/);
  }
});

test('-m32 brings the multilib packages, wherever it is written', async () => {
  const Makefile = 'app: main.c\n\tgcc -m32 -o app main.c\n';
  const packagesOf = async (rest, files, item = runs) => {
    const folder = await workspace({ 'rubric.yaml': rubricOf([item], rest), ...files });
    return systemPackages(await loadAssignment(`${folder}/rubric.yaml`)).filter((name) => name.includes('multilib'));
  };
  const make = { program: 'app' };
  expect(await packagesOf({}, {})).toEqual([]);
  expect(await packagesOf({ build: { flags: ['-m32'] } }, {})).toEqual(['gcc-multilib']);
  expect(await packagesOf({ build: { provide: 'Makefile', make } }, { Makefile })).toEqual(['gcc-multilib']);
  expect(await packagesOf({ solution: 's', build: { make } }, { 's/Makefile': Makefile })).toEqual([
    'gcc-multilib',
    'g++-multilib',
  ]);
  const script = { id: 'script', kind: 'script', run: 'make', support: 'driver' };
  expect(await packagesOf({}, { 'driver/Makefile': Makefile }, script)).toEqual(['gcc-multilib']);
});

test.runIf(process.arch === 'x64')(
  'unit tests and their memory check are 32-bit where a Makefile builds a 32-bit library',
  async () => {
    const { items } = await grade(
      [
        { id: 'unit', kind: 'unit', tests: 'unit.c' },
        { id: 'memory', kind: 'memory', of: 'unit' },
      ],
      'int width(void) { return sizeof(long); }\n',
      {
        files: {
          Makefile: 'CFLAGS = -m32\nlibw.a: main.o\n\tar rc $@ $^\n',
          'unit.c': '#include <assert.h>\nint width(void);\nvoid test_a(void) { assert(width() == 4); }\n',
        },
        rubric: { build: { provide: 'Makefile', make: { program: 'libw.a' } } },
      },
    );
    expect(statuses(items)).toEqual({ unit: 'passed', memory: 'passed' });
  },
);
