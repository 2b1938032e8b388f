/** What a script needs and this machine lacks. Gradescope's image is not the machine on which the solution passed. */
import type { Files } from '../core/files.js';
import type { Run } from '../sandbox/run.js';

/** What Python, Perl, Node, Ruby and the loader say. A test runner may put that into its report, and go on. */
const LIBRARIES = [
  /No module named '?([\w.]{1,100})/g,
  /ImportError: (?:cannot import name '|(?=lib))([\w.+-]{1,100})/g,
  /Can't locate ([\w/]{1,100}\.pm) in @INC/g,
  /Cannot find (?:module|package) '([\w@][^'\n]{0,100})'/g,
  /cannot load such file -- ([\w/-]{1,100})/g,
  /error while loading shared libraries: ([\w.+-]{1,100})/g,
];
/** What dash, bash, env, make and Python say. A name with a slash is not looked for on the PATH, and is not one of these. */
const COMMANDS = [
  /: (?:line )?\d+: ([\w.+-]{1,100}): (?:command )?not found/g,
  /\b(?:env|make(?:\[\d+\])?): ['‘]?([\w.+-]{1,100})['’]?: No such file or directory/g,
  /failed to run command ['‘]([\w.+-]{1,100})['’]: No such file/g,
  // Python says the same of a file, but a file's name usually has a dot.
  /\[Errno 2\] No such file or directory: '([\w+-]{1,100})'/g,
];

export function lackingIn({ stdout, stderr, files }: Run, own: Files<Buffer>): string[] {
  const printed = [stderr, stdout, ...files.values()].join('\n');
  const namesBy = (patterns: RegExp[]) =>
    patterns.flatMap((pattern) => Array.from(printed.matchAll(pattern), ([, name]) => name as string));
  // As in system("pause").
  const isStudents = (name: string) => [...own.values()].some((source) => source.includes(`"${name}`));
  const commands = [...new Set(namesBy(COMMANDS))].slice(0, 20).filter((name) => !isStudents(name));
  return [...new Set([...namesBy(LIBRARIES), ...commands])];
}

/** /tmp or /var/tmp, if the script was refused a file there. Its own folder may lie below /tmp, in a launcher's box. */
export function closedFolderIn({ stdout, stderr }: Run): string | undefined {
  const refusals = `${stderr}\n${stdout}`.split('\n').filter((line) => line.includes('Permission denied'));
  return refusals.map((line) => /(?<![\w/.])(?:\/var)?\/tmp(?=\/(?![^/]*\/box-))/.exec(line)?.[0]).find(Boolean);
}

/** The script's own code broke down, which no program that it tests can be blamed for without a look. */
export const brokeDown = ({ stderr }: Run): boolean =>
  /^Traceback \(most recent call last\):|^(Syntax|Indentation)Error: |: \d+: Syntax error: |: line \d+: syntax error/m.test(
    stderr.toString(),
  );
