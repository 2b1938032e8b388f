// Installs the Debian or Ubuntu packages that are missing, or prints the command that would.
// Usage: node scripts/system-packages.js start|test|ci
import { spawnSync } from 'node:child_process';

/** A package counts as installed if one of its commands or headers is found, however it got here. */
const FOR_START = [
  { name: 'gcc', commands: ['gcc'] },
  { name: 'libc6-dev', headers: ['stdio.h'] },
];
const FOR_TESTS = [
  ...FOR_START,
  ...['g++', 'make', 'cmake', 'valgrind', 'gdb', 'python3', 'git', 'curl'].map((name) => ({ name, commands: [name] })),
  ...['clang-tidy', 'clang-format'].map((name) => ({ name, commands: [name] })),
  { name: 'pandoc', commands: ['pandoc'] },
  { name: 'libreoffice-writer', commands: ['soffice'] },
  { name: 'procps', commands: ['pgrep'] },
  { name: 'libcriterion-dev', headers: ['criterion/criterion.h'] },
  { name: 'check', headers: ['check.h'] },
  { name: 'libcmocka-dev', headers: ['cmocka.h'] },
  { name: 'libgtest-dev', headers: ['gtest/gtest.h'] },
  { name: 'libgmock-dev', headers: ['gmock/gmock.h'] },
  { name: 'catch2', headers: ['catch2/catch.hpp', 'catch2/catch_test_macros.hpp'] },
  { name: 'libomp-dev', headers: ['x86_64', 'aarch64'].map((cpu) => `/usr/lib/${cpu}-linux-gnu/libomp.so.5`) },
  ...(process.arch === 'x64' ? [{ name: 'gcc-multilib', headers: ['gnu/stubs-32.h'] }] : []),
];
/** Not every release offers these, so outside CI the tests make do without them. */
const FOR_MORE_TESTS = [
  // Two releases of gcc show that the grades do not depend on the compiler.
  { name: 'gcc-11', commands: ['gcc-11'] },
  // Catch 1, which some courses still bring.
  { name: 'catch', headers: ['catch/catch.hpp'] },
  { name: 'chromium', commands: ['chromium', 'google-chrome'] },
];
const PURPOSES = {
  start: { required: FOR_START, optional: [{ name: 'gdb', commands: ['gdb'] }] },
  test: { required: FOR_TESTS, optional: FOR_MORE_TESTS },
  ci: { required: [...FOR_TESTS, ...FOR_MORE_TESTS, { name: 'shellcheck', commands: ['shellcheck'] }], optional: [] },
};
const INSTALL = ['apt-get', 'install', '-y', '--no-install-recommends'];
const AS_ROOT = process.getuid?.() === 0 ? [] : ['sudo'];

const succeeds = ([file, ...args], options) => spawnSync(file, args, options).status === 0;
const hasCommand = (name) => succeeds(['/bin/sh', '-c', `command -v ${name}`]);
const hasHeader = (name) =>
  succeeds(['gcc', '-E', '-x', 'c', '-'], { input: `#if !__has_include(<${name}>)\n#error\n#endif\n` });
const missingOf = (packages) =>
  packages
    .filter(({ commands = [], headers = [] }) => !commands.some(hasCommand) && !headers.some(hasHeader))
    .map(({ name }) => name);

/** `sudo -n` fails where it would ask for a password. */
const asRoot = (...command) =>
  succeeds([...AS_ROOT.flatMap((sudo) => [sudo, '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', ...command], {
    stdio: ['ignore', 2, 2],
  });
const commandFor = (names) => [...AS_ROOT, 'apt-get', 'update', '&&', ...AS_ROOT, ...INSTALL, ...names].join(' ');

const { required, optional } = PURPOSES[process.argv[2]];
let [needed, wanted] = [required, optional].map(missingOf);

const canInstall = () => hasCommand('apt-get') && (AS_ROOT.length === 0 || succeeds(['sudo', '-n', 'true']));
if (needed.length + wanted.length > 0 && canInstall()) {
  // An optional package alone is not worth fetching the lists for, at each run.
  if (needed.length > 0) asRoot('apt-get', 'update', '-qq');
  // apt installs nothing if it lacks one of the names.
  for (const names of [needed, ...wanted.map((name) => [name])].filter((each) => each.length > 0)) {
    console.error(`Installing ${names.join(', ')}...`);
    asRoot(...INSTALL, '-qq', ...names);
  }
  [needed, wanted] = [required, optional].map(missingOf);
}

if (needed.length > 0) {
  console.error(
    `Some system packages are missing. On Debian or Ubuntu, this installs them:\n\n  ${commandFor(needed)}\n`,
  );
  process.exit(1);
}
const leftOut = process.argv[2] === 'start' ? "The values of a program's variables" : 'A few tests';
if (wanted.length > 0) console.error(`${leftOut} are left out without ${wanted.join(' and ')}: ${commandFor(wanted)}`);
