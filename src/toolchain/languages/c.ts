import { COMPILER_LIMITS, type Language } from './language.js';

export const c: Language = {
  name: 'C',
  driver: 'gcc',
  kind: 'c',
  packages: ['gcc', 'libc6-dev'],
  multilib: 'gcc-multilib',
  grammar: 'tree-sitter-c',
  hasOverloads: false,
  limits: COMPILER_LIMITS,
  takes: (flag) => !/^-std=.*\+\+/.test(flag),
  baseline: (release, flags) => [
    // gcc 15 starts from C23, where bool is a keyword and f() takes no arguments.
    '-std=gnu17',
    // gcc 14 made errors of six warnings, such as a call without its header. Unlike -Wno-error, this leaves -Werror be.
    ...(release >= 14 && !flags.includes('-pedantic-errors') ? ['-fpermissive'] : []),
    // In gcc 15, = {0} clears only a union's first member.
    ...(release >= 15 ? ['-fzero-init-padding-bits=unions'] : []),
  ],
};
