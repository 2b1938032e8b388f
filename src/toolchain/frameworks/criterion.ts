import { captures, type Framework } from './framework.js';

export const criterion: Framework = {
  header: /(^|\/)criterion\/[\w/]+\.h$/,
  macros: /cri?_\w+|CRI?_\w+|criterion_\w+|CRITERION_\w+|Test|TestSuite|Theory|ParameterizedTest\w*/,
  reserved: /\bcr_(user|file|stdout|stderr)_\w+/g,
  isolatesTests: true,
  mention: {
    pattern: /\b(?:Test\s*\(|(?:ParameterizedTest|Theory)\s*\((?:\([^()]*\)|[^,()]*),)\s*(\w+)\s*,\s*(\w+)/g,
    separator: '::',
  },
  skip: /cr_skip/,
  packages: () => ['libcriterion-dev'],
  libraries: () => ['-lcriterion'],
  own: {
    args: ['--jobs=1'],
    allow: ['sockets', 'ipc'],
    isHindered: /^(?!.*Synthesis)/s,
    failedIn: (output) => captures(output, /\[FAIL\] (\w+::\w+)/g),
  },
  runner: () => ({ file: 'criterion.c' }),
};
