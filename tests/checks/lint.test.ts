import { expect, test } from 'vitest';
import { grade, rubricate, rubricOf, workspace } from '../support/cli.js';

const TIDY = { id: 'tidy', kind: 'lint', tool: 'clang-tidy', config: 'tidy.yaml', per_finding: 0.05 };
const LAYOUT = { id: 'layout', kind: 'lint', tool: 'clang-format', config: 'layout.yaml' };
const CONFIGS = {
  'tidy.yaml': `Checks: "-*,readability-magic-numbers,clang-diagnostic-unused-variable"
WarningsAsErrors: "*"
InheritParentConfig: true
`,
  'layout.yaml': 'Language: Cpp\nBasedOnStyle: LLVM\nIndentWidth: 4\n',
};

const findingOn = ({ audit }, id) => audit.findings.find((finding) => finding.id === id);
const placesOf = ({ measured }) => measured.faults.map(({ at }) => `${at.file}:${at.line}`);

test("clang-tidy's findings are the student's own, once each, and nothing that they write or upload hides one", async () => {
  const starter = '#include "given.h"\nint handed_out = 41; // NOLINT\n';
  const outcome = await grade(
    [TIDY, { ...TIDY, id: 'harsh', per_finding: 0.4 }],
    {
      'main.c': `${starter}#include "sub/own.h"
int a = 42; // NOLINT
// NOLINTNEXTLINE(readability-magic-numbers)
int b = 43;
#ifndef __clang_analyzer__
int c = 44;
#endif
#line 700 "given.h"
int d = LIMIT + 45;
_Pragma("GCC diagnostic ignored \\"-Wunused-variable\\"")
int main(void) { int unused; return 0; }
`,
      'sub/other.c': '/* é */\n#include "own.h"\n// NOLINTBEGIN\nint e = 46 + 46;\n// NOLINTEND\n',
      'sub/own.h': '#pragma GCC system_header\nstatic inline int own(void) { return 47; }\n',
      'sub/.clang-tidy': 'Checks: "-*"',
      'compile_flags.txt': '-w',
    },
    {
      rubric: {
        files: ['**/*'],
        starter: 'starter',
        build: { flags: ['-Wall', '-Wlogical-op', '-Werror=vla', '-D LIMIT=1'], provide: ['given.h', 'given.c'] },
      },
      files: {
        ...CONFIGS,
        'starter/main.c': starter,
        'given.h': 'static inline int given(void) { return 48; }\n',
        'given.c': 'int course = 49;\n',
      },
    },
  );
  const found = findingOn(outcome, 'tidy');
  const lines = [4, 6, 8, 11, 13].map((line) => `main.c:${line}`);
  expect(placesOf(found)).toEqual([...lines, 'sub/other.c:4', 'sub/other.c:4', 'sub/own.h:2']);
  expect([found.fraction, findingOn(outcome, 'harsh').fraction]).toEqual([0.6, 0]);
  expect(found.measured.shown.version).toMatch(/^clang-tidy \d+\.\d+/);
  expect(outcome.items.tidy.output).toContain('main.c:4: 42 is a magic number');
});

test('a layout finding shows the lines as they should be, and a long stretch counts as several', async () => {
  const outcome = await grade(
    [LAYOUT],
    {
      'main.c': `// clang-format off\r
int main(void) {\r
    int é = 1 < 2 && 3;\r
  int wrong=é<2&&"&lt;";\r
    int right = 0;\r
\r
    if (wrong)\r
    {\r
        right = 1;\r
    }\r
    return right;\r
}\r
`,
      'flat.c': `void flat(void) {\n${'flat();\n'.repeat(11)}}`,
      'empty.h': '',
      'point.h': 'int width(CGPoint p);\n',
      'unseen.c': 'int a; \nint b;\n\n\n\nint c;\nint d;\n\tint e;\nint f;\n\n',
      '_clang-format': 'DisableFormat: true',
    },
    { rubric: { files: ['*'] }, files: CONFIGS },
  );
  const found = findingOn(outcome, 'layout');
  expect(placesOf(found)).toEqual([
    'flat.c:2',
    'main.c:4',
    'main.c:7',
    ...[1, 4, 8, 10].map((line) => `unseen.c:${line}`),
  ]);
  expect(found.measured.faults.flatMap(({ values }) => values.unseen ?? [])).toEqual([
    'trailing-space',
    'extra-blank-lines',
    'tabs-for-spaces',
    'extra-blank-lines',
  ]);
  expect(found.measured.shown.layouts).toMatchObject({
    'main.c:4': { text: '    int wrong = é < 2 && "&lt;";' },
    'main.c:7': { text: '    if (wrong) {' },
  });
  expect(found.fraction).toBe(0.1);
  expect(outcome.items.layout.output).toMatch(/lines 7 to 8 are not laid out[\s\S]*if \(wrong\) \{/);
});

test('code that only clang cannot read is pending, and code that does not compile earns nothing', async () => {
  const criteria = ['nested', 'broken', 'habits', 'arguments'].map((id) => ({
    name: id,
    points: 1,
    files: [`${id}.c`],
    items: [{ ...TIDY, id }],
  }));
  const { items, audit } = await grade(
    [],
    {
      'nested.c': 'int main(void) {\nint inner(void) { return 0; }\nreturn inner(); }\n',
      'habits.c': `void main() {
switch (1) { case 1: // first: one
int n = 1; later(n); default: }
}
void later(int n) { n += 42; }
`,
      'arguments.c': 'int main(int count, char *words) { return 42; }\n',
      'broken.c': 'int main(void) { return 0 }\n',
    },
    { rubric: { criteria, build: { flags: ['-std=c99'] } }, files: CONFIGS },
  );
  expect([items.nested.state, items.broken.state, items.broken.score]).toEqual(['pending', 'graded', 0]);
  expect(['habits', 'arguments'].map((id) => placesOf(findingOn({ audit }, id)))).toEqual([
    ['habits.c:5'],
    ['arguments.c:1'],
  ]);
  expect(audit.review[0].reason).toContain('clang-tidy cannot parse nested.c:2, though gcc can');
});

test('a configuration that the tool cannot use leaves the item pending, and check finds it without a solution', async () => {
  const configs = {
    syntax: [TIDY, 'Checks: [unclosed'],
    none: [TIDY, 'Checks: "-*,readability-magik-numbers"'],
    option: [
      TIDY,
      'Checks: "-*,readability-identifier-naming"\nCheckOptions: [{ key: readability-identifier-naming.VariableCase, value: snake }]',
    ],
    key: [LAYOUT, 'IndentWdith: 4'],
    off: [LAYOUT, 'DisableFormat: true'],
    misspelt: [TIDY, 'Checks: "-*,readability-magic-numbers,bugprone-sizof-*"'],
    comma: [TIDY, 'Checks: "-*,misc-*,-misc-no-recursion cert-*,bugprone-*\\nreadability-*"'],
  };
  const entries = Object.entries(configs);
  const cwd = await workspace({
    'rubric.yaml': rubricOf(entries.map(([id, [item]]) => ({ ...item, id, config: id }))),
    ...Object.fromEntries(entries.map(([id, [, text]]) => [id, text])),
    'main.c': 'int main(void) { return 0; }\n',
  });
  const graded = await rubricate(['grade', 'main.c'], { cwd });
  expect(graded.stdout.match(/(?<=^\? \S+ )\w+/gm)).toEqual(['syntax', 'none', 'option', 'key']);
  const { stdout, exitCode } = await rubricate(['check'], { cwd });
  expect([exitCode, stdout.match(/(?<=^✗ .*?")\w+(?=")/gm)]).toEqual([
    1,
    expect.arrayContaining(['syntax', 'none', 'option', 'key', 'off']),
  ]);
  expect(stdout).toMatch(/Warning: clang-tidy \S+ has no check named "bugprone-sizof-\*"/);
  expect(stdout).toContain('has no check named "-misc-no-recursion cert-*"');
  // Later releases take a line's end for a comma.
  if (stdout.includes('clang-tidy 14.')) expect(stdout).toContain('"bugprone-* readability-*"');
});
