import { once } from 'node:events';
import { createServer } from 'node:http';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { loadAssignment } from '../../src/assignment/load.js';
import { systemPackages } from '../../src/authoring/packages.js';
import { CLEAN_ENV, grade, program, rubricOf, under, workspace } from '../support/cli.js';
import { deploy } from '../support/gradescope.js';
import { zipOf } from '../support/zip.js';

const runs = { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] };
const builds = { id: 'builds', kind: 'compile', warnings: 'deny' };
const scores = (items) =>
  Object.fromEntries(
    Object.entries(items).map(([id, item]) => [id, item.state === 'graded' ? item.status : item.state]),
  );
const START = 'cmake_minimum_required(VERSION 3.16)\nproject(hw C)\n';
const HI = program('puts("hi");');
const students = { rubric: { build: { cmake: { program: 'app' } } } };
const courses = (lists) => ({
  files: { 'CMakeLists.txt': lists },
  rubric: { build: { provide: 'CMakeLists.txt', cmake: { program: 'app' } } },
});

const COURSE = {
  'CMakeLists.txt': `${START}configure_file(config.h.in config.h)
include_directories(\${CMAKE_BINARY_DIR})
add_compile_options(-Wall -include stddef.h)
add_subdirectory(lib)
add_subdirectory(src)
add_executable(never never.c)
enable_testing()
add_test(NAME greets COMMAND app)
`,
  'config.h.in': '#define FACTOR @FACTOR@\n#define DATA "@CMAKE_SOURCE_DIR@/data"\n',
  'never.c': 'not C',
  'lib/CMakeLists.txt': 'add_library(word SHARED word.c)\ntarget_include_directories(word PUBLIC .)\n',
  'lib/word.h': 'const char *word(void);\n',
  'lib/word.c': `#include <stdio.h>\n#include <config.h>\nconst char *word(void) { return fopen(DATA "/a.txt", "r") ? "hi" : "no"; }\n`,
  'src/CMakeLists.txt': `file(GLOB all *.c)\nadd_executable(app \${all})\ntarget_link_libraries(app word)\ntarget_compile_definitions(app PRIVATE ZERO=0)\n`,
  'data/a.txt': 'a',
};
const WORK = {
  'src/main.c': `#include <word.h>\nint twice(int);\n${program('if (argc > 1) twice(1 << 30);\nputs(word());')}`,
  'src/twice.c': '#include <config.h>\nint twice(int n) { return FACTOR * n + ZERO; }\n',
  'CMakeLists.txt': 'message(FATAL_ERROR "an old copy")',
  'src/CMakeLists.txt': 'message(FATAL_ERROR "an old copy")',
  'out/CMakeCache.txt': 'CMAKE_HOME_DIRECTORY:INTERNAL=/home/ada/hw',
  'out/_deps/left.c': 'int left_over;',
};

test("a tree under the course's CMakeLists.txt builds for every kind of item", async () => {
  const { items, audit } = await grade(
    [
      builds,
      runs,
      { id: 'large', kind: 'io', cases: [{ args: ['large'], stdout: 'hi' }] },
      { id: 'unit', kind: 'unit', tests: 'unit.c' },
      { id: 'clean', kind: 'memory', of: ['runs', 'unit'] },
      { id: 'overflows', kind: 'memory', of: 'large' },
      { id: 'broken', kind: 'rule', forbid: 'puts' },
      { id: 'script', kind: 'script', run: './app && ./program && cd build && src/app && ctest --no-tests=error' },
    ],
    { 'hw.zip': await zipOf(under('hw', WORK)) },
    {
      files: {
        ...under('course', COURSE),
        'unit.c': '#include <assert.h>\nint twice(int);\nvoid test_twice(void) { assert(twice(2) == 6 + ZERO); }\n',
      },
      rubric: { build: { provide: 'course', cmake: { target: 'app', program: 'app', options: ['-DFACTOR=3'] } } },
    },
  );
  expect(
    Object.entries(items).flatMap(([id, { status, output }]) => (status === 'passed' ? [] : [[id, output]])),
  ).toEqual([
    ['overflows', expect.stringMatching(/(?<![./])src\/twice\.c:2/)],
    ['broken', expect.stringContaining('src/main.c:8: puts may not be used')],
  ]);
  expect(items.builds.output).toContain('cmake');
  expect(JSON.stringify(audit)).not.toContain('left_over');
});

test("a student's project builds as an editor wrote it, with its errors at their lines", async () => {
  const lists = 'cmake_minimum_required(VERSION 9.9)\nproject(hw C)\nadd_executable(app Main.c src/word.c)\n';
  const { items } = await grade(
    [builds, runs],
    {
      'CMakeLists.txt': `set(CMAKE_C_COMPILER /usr/bin/clang-99)\n${lists}`,
      'main.c': HI,
      'src/word.c': '\nint f(void) { return g(); }\nint g(void) { return 0; }',
    },
    students,
  );
  expect(scores(items)).toEqual({ builds: 'failed', runs: 'passed' });
  expect(items.builds.output).toMatch(/(?<![./])src\/word\.c:2: warning/);

  const broken = await grade(
    [runs],
    { 'CMakeLists.txt': `${START}add_executable(app main.c gone.c)\n`, 'main.c': HI },
    students,
  );
  expect(broken.items.runs.inFull).toContain('CMakeLists.txt:3: error: Cannot find source file: gone.c');
});

test('an object that CMake built without the sanitizer leaves the memory check pending', async () => {
  const lists = `${START}add_executable(app main.c)\nset_target_properties(app PROPERTIES C_COMPILER_LAUNCHER "env;RUBRICATE_CONFIGURING=1")\n`;
  const { items, audit } = await grade(
    [runs, { id: 'memory', kind: 'memory', of: 'runs' }],
    { 'CMakeLists.txt': lists, 'main.c': HI },
    students,
  );
  expect(scores(items)).toEqual({ runs: 'passed', memory: 'pending' });
  expect(JSON.stringify(audit)).toMatch(/cmake built \S+main\.c\.o without the sanitizer/);
});

test('a build has no network, and says so to whoever wrote the download', async () => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const lists = (source) => `${START}include(FetchContent)
FetchContent_Declare(parts ${source} http://127.0.0.1:${server.address().port}/parts.zip)
FetchContent_MakeAvailable(parts)
add_executable(app main.c)\n`;

  const course = await grade([runs], HI, courses(lists('GIT_REPOSITORY')));
  expect(scores(course.items)).toEqual({ runs: 'pending' });
  expect(JSON.stringify(course.audit)).toContain('CMake tried to download something');
  const own = await grade([runs], { 'CMakeLists.txt': lists('URL'), 'main.c': HI }, students);
  expect(scores(own.items)).toEqual({ runs: 'failed' });
  expect(own.items.runs.inFull).toContain('tried to download something, and has no network');
  expect(connections).toBe(0);
});

test('a download that the course provides is taken from its folder, which keeps its name', async () => {
  const lists = `${START}include(FetchContent)
FetchContent_Declare(parts URL absent.zip)
FetchContent_MakeAvailable(parts)
add_executable(app main.c)
target_link_libraries(app parts)\n`;
  const { items } = await grade([runs], `#include <word.h>\n${program('puts(WORD);')}`, {
    files: {
      'CMakeLists.txt': lists,
      'vendor/parts/CMakeLists.txt': 'add_library(parts INTERFACE)\ntarget_include_directories(parts INTERFACE .)\n',
      'vendor/parts/word.h': '#define WORD "hi"\n',
    },
    rubric: {
      build: {
        provide: ['CMakeLists.txt', 'vendor'],
        cmake: { program: 'app', options: ['-DFETCHCONTENT_SOURCE_DIR_PARTS=vendor/parts'] },
      },
    },
  });
  expect(scores(items)).toEqual({ runs: 'passed' });
});

test("a package that the course's project lacks is not the student's fault", async () => {
  const { items, audit } = await grade([runs], HI, courses(`${START}find_package(Absent 3 REQUIRED)\n`));
  expect(scores(items)).toEqual({ runs: 'pending' });
  expect(JSON.stringify(audit)).toMatch(/set up wrongly.*Absent/);
});

test('setup.sh installs CMake and what the project looks for, and a rubric names one tool', async () => {
  const { files, rubric } = courses(`${START}find_package(GTest REQUIRED)\n# find_package(ZLIB)\n`);
  const both = { build: { ...rubric.build, make: { program: 'app' } } };
  const folder = await workspace({ ...files, 'a.yaml': rubricOf([runs], rubric), 'b.yaml': rubricOf([runs], both) });
  expect(systemPackages(await loadAssignment(`${folder}/a.yaml`)).join(' ')).toBe(
    'gcc libc6-dev g++ cmake make libgtest-dev libgmock-dev gdb',
  );
  await expect(loadAssignment(`${folder}/b.yaml`)).rejects.toThrow('choose either "make" or "cmake"');
});

test("the zip installs what the solution's own project looks for, and grades a student's", async () => {
  const work = { 'CMakeLists.txt': `${START}find_package(ZLIB QUIET)\nadd_executable(app main.c)\n`, 'main.c': HI };
  const rubric = rubricOf([runs], { ...students.rubric, solution: 'solution' });
  const { root, submit } = await deploy(await workspace({ 'rubric.yaml': rubric, ...under('solution', work) }));
  const grader = (flag) =>
    execa(process.execPath, [`${root}/source/dist/autograder.js`, root, flag], { env: CLEAN_ENV, extendEnv: false });
  expect((await grader('--packages')).stdout.split('\n').join(' ')).toBe('gcc libc6-dev g++ cmake make gdb zlib1g-dev');
  await grader('--self-test');
  expect((await submit(work)).results.score).toBe(10);
});
