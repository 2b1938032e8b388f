/** Reads the compiler calls that a build tool made, so that other items can build the same files in the same way. */
import { posix } from 'node:path';
import { type Files, isCSource } from '../../core/files.js';
import { LANGUAGES, languageOf } from '../languages/index.js';
import type { Unit } from '../toolchain.js';
import type { Aliases } from './aliases.js';
import type { Recipe } from './builder.js';

const TAKES_VALUE = /^-(o|x|D|U|I|L|l|M[FTQ]|include|imacros|isystem|iquote|idirafter|Xlinker)$/;
const PATH_FLAG = /^(-(?:I|L|include|imacros|isystem|iquote|idirafter))(.+)/;
/** What the code means depends on these, whichever compiler reads them. */
const MEANING = /^-([DUI]|include|imacros|isystem|iquote|idirafter|std=|ansi$|pthread$|m32$|O|f(no-)?common$|fopenmp$)/;
/** These are gcc's own, so clang's are left out. Coverage and link-time optimisation change no result. */
const GCC_ONLY = /^-(W(?![lap],)|w$|pedantic|g|m|f(?!profile|test-coverage|lto|diagnostics|syntax-only))/;
const LINKING = /^-([lL]|Wl,.*-wrap|pthread$|m32$|fopenmp$|fsanitize=)/;

interface Call {
  sources: Unit[];
  linkFlags: string[];
}

const recordsIn = (log: Buffer | undefined) =>
  String(log ?? '')
    .split('\0\n\0')
    .flatMap((record) => (record ? [record.split('\0')] : []));

/** What the tool echoed, and the compiler calls too where it kept quiet about those. */
export function commandsIn(log: Buffer | undefined, echoed: string): string[] {
  const calls = recordsIn(log).map(([compiler, folder, ...words]) =>
    [...(folder === '.' ? [] : ['cd', folder, '&&']), compiler, ...words].join(' '),
  );
  return [...echoed.split('\n').filter(Boolean), ...(/ -[co] /.test(echoed) ? [] : calls)];
}

/** `made` is what the tool wrote. Its objects and libraries are built again from their sources. */
export function readRecipe(log: Buffer | undefined, given: Files, made: Files, aliases: Aliases): Recipe {
  const calls = recordsIn(log).map((record) =>
    readCall(record, aliases, (path) => given.has(path) || made.has(path) || aliases.has(path)),
  );
  // A file that is compiled twice, as for a program and for its tests, keeps its first flags.
  const units = new Map(calls.flatMap(({ sources }) => sources.map((unit) => [unit.path, unit] as const)).reverse());
  const libraries = [...made.keys()].flatMap((path) => /(?:^|\/)lib([^/]+)\.(?:a|so)$/.exec(path)?.[1] ?? []);
  const isOutside = (flag: string) =>
    flag.startsWith('-')
      ? !libraries.some((name) => flag === `-l${name}`)
      : /^\/(usr|lib|opt)\b/.test(flag) || (given.has(flag) && !made.has(flag));
  // A build that makes only a library links nothing, and its objects must be linked as they were compiled.
  const wordSize = [...units.values()].some(({ flags }) => flags.includes('-m32')) ? ['-m32'] : [];
  const linkFlags = [...new Set([...calls.flatMap((call) => call.linkFlags), ...wordSize])].filter(isOutside);
  return { units: [...units.values()].reverse(), linkFlags };
}

function readCall(
  [compiler = '', folder = '', ...words]: string[],
  aliases: Aliases,
  exists: (path: string) => boolean,
): Call {
  const fromTop = (path: string) => (posix.isAbsolute(path) ? path : posix.join(folder, path));
  // A header that is not in the compiler's folder is looked for as any other is, like `-include vector`.
  const placeOf = (flag: string, path: string) =>
    /^-(include|imacros)$/.test(flag) && !exists(fromTop(path)) ? path : fromTop(path);
  const args: string[] = [];
  for (let index = 0; index < words.length; index += 1) {
    const word = words[index] ?? '';
    const whole = TAKES_VALUE.test(word) ? word + (words[++index] ?? '') : word;
    args.push(whole.replace(PATH_FLAG, (_, flag: string, path: string) => flag + placeOf(flag, path)));
  }
  const onlyPreprocesses = args.some((arg) => /^-(E|MM?)$/.test(arg));
  if (onlyPreprocesses) return { sources: [], linkFlags: [] };

  const flags = args.filter((arg) => MEANING.test(arg) || (/^g(cc|\+\+)$/.test(compiler) && GCC_ONLY.test(arg)));
  const sources = args
    .filter((arg) => !arg.startsWith('-') && isCSource(arg))
    .map((path) => ({
      path: aliases.get(fromTop(path)) ?? fromTop(path),
      flags,
      language: compiler.includes('++') ? LANGUAGES['c++'] : languageOf(path),
    }));
  const prebuilt = args.filter((arg) => /^[^-].*\.(o|a)$|^\/.*\.so[.\d]*$/.test(arg)).map(fromTop);
  return { sources, linkFlags: args.includes('-c') ? [] : [...prebuilt, ...args.filter((arg) => LINKING.test(arg))] };
}
