import { type Framework, macroUses } from './framework.js';

const isDisabled = (args: readonly string[]) => args.some((arg) => /^\.disabled\s*=\s*(true|1)$/.test(arg));

export const criterion: Framework = {
  header: /(^|\/)criterion\/[\w/]+\.h$/,
  macros: /cri?_\w+|CRI?_\w+|criterion_\w+|CRITERION_\w+|Test|TestSuite|Theory|ParameterizedTest\w*/,
  reserved: /\bcr_(user|file|stdout|stderr)_\w+/g,
  packages: () => ['libcriterion-dev'],
  findTests(file) {
    const disabled = macroUses(file, /TestSuite/).flatMap(({ args }) => (isDisabled(args) ? args.slice(0, 1) : []));
    return macroUses(file, /Test|ParameterizedTest|Theory/).flatMap(({ macro, args, body }) => {
      const [suite = '', test] = macro === 'Test' ? args : args.slice(1);
      const isOff = isDisabled(args) || disabled.includes(suite) || /^\s*\{\s*cr_skip(_test)?\b/.test(body);
      return isOff || !/^\s*\{/.test(body) ? [] : { name: `${suite}::${test}`, selector: `${suite}/${test}` };
    });
  },
  linkFlags: () => ['-lcriterion'],
  runner: () => ({ file: 'criterion.c' }),
};
