import { COMPILER_LIMITS, type Language } from './language.js';

export const cpp: Language = {
  name: 'C++',
  driver: 'g++',
  kind: 'c++',
  packages: ['g++'],
  multilib: 'g++-multilib',
  grammar: 'tree-sitter-cpp',
  hasOverloads: true,
  limits: { ...COMPILER_LIMITS, time: 40, memory: 768 },
  takes: (flag) => !/^-std=[^+]*$/.test(flag),
  baseline: (release) => ['-std=gnu++17', ...(release >= 15 ? ['-fzero-init-padding-bits=unions'] : [])],
};
