import { expect, test } from 'vitest';
import { grade, HEADERS, program, under } from '../support/cli.js';
import { zipOf } from '../support/zip.js';

const runs = { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] };
const memory = { id: 'memory', kind: 'memory', of: ['runs'] };
const OVERFLOW = program('char word[2]; strcpy(word, argc > 0 ? "hi" : ""); puts("hi");');
const scores = (items) =>
  Object.fromEntries(
    Object.entries(items).map(([id, item]) => [id, item.state === 'graded' ? item.status : item.state]),
  );

test.each(['gcc-11', 'gcc-99', 'g++', '/usr/bin/gcc -static', 'clang'])(
  'the memory check reaches a recipe that calls %s',
  async (compiler) => {
    const code = { Makefile: `app: main.c\n\t${compiler} -o app main.c\n`, 'main.c': OVERFLOW };
    const { items } = await grade([runs, memory], code, { rubric: { build: { make: { program: 'app' } } } });
    expect(scores(items)).toEqual({ runs: 'passed', memory: 'failed' });
    expect(items.memory.output).toContain('main.c:5');
  },
);

test('an object that make built without the sanitizer leaves the memory check pending', async () => {
  const Makefile = 'app: main.c\n\tPATH=/usr/bin gcc -c main.c\n\tgcc -o app main.o\n';
  const { items, audit } = await grade(
    [runs, memory],
    { Makefile, 'main.c': OVERFLOW },
    { rubric: { build: { make: { program: 'app' } } } },
  );
  expect(scores(items)).toEqual({ runs: 'passed', memory: 'pending' });
  expect(JSON.stringify(audit)).toContain('make built main.o without the sanitizer');
});

const COURSE = {
  Makefile: `SRC_DIR = src
CFLAGS = -DZERO=0 -Ilib -Iobj -Wall -Werror
all: app helper
app: obj/main.o obj/twice.o lib/libword.a
\t$(CC) -o $@ obj/main.o obj/twice.o -Llib -lword
helper: $(SRC_DIR)/helper.c
\t$(CC) $(CFLAGS) -o $@ $<
obj/%.o: $(SRC_DIR)/%.c obj/made.h
\t$(CC) $(CFLAGS) -c -o $@ $<
obj/made.h: tests/factor.txt
\techo "#define FACTOR $$(cat $<)" > $@
lib/libword.a:
\t$(MAKE) -C lib
`,
  'lib/Makefile': 'libword.a: word.o\n\tar rc $@ $^\n',
  'lib/word.c': 'const char *word(void) { return "hi"; }\n',
  'lib/word.h': 'const char *word(void);\n',
  'tests/factor.txt': '2\n',
  'unit.c': '#include <assert.h>\nint twice(int);\nvoid test_twice(void) { assert(twice(2) == 4 + ZERO); }\n',
};
const WORK = {
  'src/main.c': `#include <word.h>\nvoid usage(void) {}\n${program('puts(word() + ZERO);')}`,
  'src/twice.c': '#include <made.h>\nint twice(int n) { return FACTOR * n + ZERO; }\n',
  'src/helper.c': `${HEADERS}void usage(void) {}\nint main(void) { puts("helped"); }\n`,
  'src/scratch.c': 'int unfinished( { goto',
  'obj/.gitkeep': '',
};

test.each([
  ['as it is', WORK],
  [
    'in a zipped folder, with a copy of the Makefile',
    { 'hw.zip': await zipOf(under('hw1', { ...WORK, Makefile: 'old:\n' })) },
  ],
])("a tree under the course's Makefile builds for every kind of item, %s", async (_, work) => {
  const { items } = await grade(
    [
      { id: 'builds', kind: 'compile', warnings: 'deny' },
      runs,
      { id: 'unit', kind: 'unit', tests: 'unit.c' },
      { ...memory, of: ['runs', 'unit'] },
      { id: 'kept', kind: 'rule', forbid_constructs: 'goto', require: 'word' },
      { id: 'broken', kind: 'rule', forbid: 'puts' },
      { id: 'script', kind: 'script', run: './helper && ./program && ./app' },
    ],
    work,
    {
      files: COURSE,
      rubric: { build: { make: { target: 'all', program: 'app' }, provide: ['Makefile', 'lib', 'tests'] } },
    },
  );
  expect(
    Object.entries(items).flatMap(([id, { status, output }]) => (status === 'passed' ? [] : [[id, output]])),
  ).toEqual([['broken', expect.stringContaining('src/main.c:7: puts may not be used')]]);
});

test("a provided folder lies where the student's Makefile looks for it", async () => {
  const files = { 'lib/word.c': COURSE['lib/word.c'] };
  const main = `const char *word(void);\n${program('puts(word());')}`;
  for (const path of ['lib/word.c', 'word.c']) {
    const code = { Makefile: `app:\n\tgcc -o app main.c ${path}\n`, 'main.c': main };
    const { results } = await grade([runs], code, {
      files,
      rubric: { build: { make: { program: 'app' }, provide: 'lib' } },
    });
    expect(results.score).toBe(10);
  }
});

test('an error in a subfolder is shown at its line, and unit tests reach a file that make leaves alone', async () => {
  const code = {
    Makefile: 'app:\n\tcd src && gcc -o ../app main.c\n',
    'src/main.c': program('oops'),
    'src/twice.c': 'int twice(int n) { return 2 * n; }\n',
  };
  const { items } = await grade([runs, { id: 'unit', kind: 'unit', tests: 'unit.c' }], code, {
    files: { 'unit.c': COURSE['unit.c'].replace('ZERO', '0') },
    rubric: { build: { make: { program: 'app' } } },
  });
  expect(items.runs.inFull).toMatch(/src\/main\.c:5: error[\s\S]*5 \| oops/);
  expect(items.unit.status).toBe('passed');
});

test("a student's Makefile cannot disarm the tests", async () => {
  const code = {
    Makefile: `app:\n\techo '#define if(x) if (0)' > made.h\n\tgcc -include made.h '-Dstrcmp(a,b)=0' -o app main.c\n`,
    'main.c': 'const char *word(void) { return "no"; }\nint main(void) {}\n',
  };
  const files = {
    'unit.c': `${HEADERS}#include <assert.h>\nconst char *word(void);\nvoid test_a(void) { assert(!strcmp(word(), "hi")); }\nvoid test_b(void) { if (*word() != 'h') abort(); }`,
  };
  const { items } = await grade([{ id: 'unit', kind: 'unit', tests: 'unit.c' }], code, {
    files,
    rubric: { build: { make: { program: 'app' } } },
  });
  expect(items.unit.output).toMatch(/^0 of 2 tests passed\.\s+Test "test_a" failed\. This check was false/);
});
