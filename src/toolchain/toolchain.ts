/** gcc and its kin, contained like any other run: a compiler does what the source tells it to. */
import { GraderFault } from '../core/errors.js';
import { type Files, isCSource } from '../core/files.js';
import { excerpt } from '../core/text.js';
import { exitedWith, type Run, type Sandbox } from '../sandbox/run.js';
import { type Diagnostic, isError, parseDiagnostics } from './diagnostics.js';
import { type Language, languageOf, linkerOf } from './languages/index.js';
import { COMPILER_LIMITS } from './limits.js';
import type { Unit } from './recipe.js';
import { compilerRelease } from './version.js';

export { COMPILER_LIMITS };

const OUTPUT = '.output';

/** The course's own sanitizer could clash with ours. */
const DEBUG = ['-w', '-g', '-O0', '-fno-sanitize=all'];

/** `plain` is the course's own build. The others serve to find faults in code that it accepted, so they never warn. */
export const VARIANT_FLAGS = {
  plain: [],
  debug: DEBUG,
  sanitized: [
    ...[...DEBUG, '-fno-omit-frame-pointer', '-fsanitize=address,undefined', '-fno-sanitize-recover=all'],
    // After an index out of bounds, AddressSanitizer goes on to name the array.
    '-fsanitize-recover=bounds',
    '-fno-sanitize=object-size',
    // The source must not tell the builds apart, and a fortified call hides its fault from the sanitizer.
    ...['-U__SANITIZE_ADDRESS__', '-U_FORTIFY_SOURCE'],
    // Under wide address randomisation, a relocatable program can land where older sanitizers keep their heap.
    '-no-pie',
  ],
  threads: [
    ...[...DEBUG, '-fno-omit-frame-pointer', '-fsanitize=thread', '-pthread'],
    ...['-U__SANITIZE_THREAD__', '-U_FORTIFY_SOURCE', '-no-pie'],
  ],
} satisfies Record<string, string[]>;

export type Variant = keyof typeof VARIANT_FLAGS;

export interface Compiled {
  /** Missing where the step failed; `diagnostics` then holds an error. */
  output?: Buffer;
  diagnostics: Diagnostic[];
}

/** A file's name must not read as an option. */
export const asArgument = (path: string): string => (/^[-@]/.test(path) ? `./${path}` : path);

/** Runs gcc, or g++ for a C++ file. */
export async function gcc(
  sandbox: Sandbox,
  args: readonly string[],
  files: Files,
  language: Language = linkerOf(args.map(languageOf)),
): Promise<Compiled> {
  const baseline = language.baseline(await compilerRelease(sandbox), args);
  const command = [
    language.driver,
    ...baseline,
    ...args.filter(language.takes),
    '-fdiagnostics-color=never',
    '-o',
    OUTPUT,
  ];
  const run = await sandbox.run({ command, files, limits: language.limits, collect: [OUTPUT], tool: true });
  return readBuild(run, OUTPUT);
}

/** With -E among `extraFlags`, it only preprocesses. */
export function compileUnit(sandbox: Sandbox, unit: Unit, extraFlags: readonly string[], files: Files) {
  const { path, flags, language } = unit;
  // Compiled as the main file, a header would be warned about for its "#pragma once".
  const input = isCSource(path) ? [asArgument(path)] : ['-include', path, '/dev/null'];
  return gcc(sandbox, [...flags, ...extraFlags, '-c', '-x', language.kind, ...input], files, language);
}

/** Errors that only the rubric or the machine can cause. */
const SET_UP_FAULT =
  /^(?:gcc|g\+\+|cc1|cc1plus|collect2): (?:fatal )?error: (?:unrecognized |cannot execute |.*Resource temporarily unavailable).*|^\S*ld: cannot find (?:-l|\S*(?:crt|san)).*|^.*: No space left on device/m;

export function readBuild(run: Run, product: string, isSetUpFault = SET_UP_FAULT): Compiled {
  const stderr = run.stderr.toString('utf8', 0, 2_000_000);
  const diagnostics = parseDiagnostics(stderr);
  const output = exitedWith(run, 0) ? run.files.get(product) : undefined;
  if (output) return { output, diagnostics };

  const fault = isSetUpFault.exec(stderr)?.[0];
  if (fault) throw new GraderFault(`The build is set up wrongly: ${fault}`);
  if (run.ending.kind === 'signal' || (!diagnostics.some(isError) && /internal compiler error/.test(stderr))) {
    throw new GraderFault(`The compiler crashed: ${excerpt(stderr, 3)}`);
  }
  if (!diagnostics.some(isError))
    diagnostics.push({ severity: 'error', message: unexplainedFailure(run, stderr, product) });
  return { diagnostics };
}

function unexplainedFailure(run: Run, stderr: string, product: string): string {
  if (exitedWith(run, 0)) return `the build ended without making ${product}`;
  if (run.ending.kind === 'exit')
    return (
      excerpt(stderr.replace(/^make.*not remade because.*/gm, '').trim(), 4).replaceAll('\n', ' ') || 'the build failed'
    );
  return 'the compiler ran out of time or memory. Look for an #include of something that is not a header, or a huge array or macro';
}

/** `files` may hold the libraries that the flags name. */
export function link(
  sandbox: Sandbox,
  objects: readonly Buffer[],
  flags: readonly string[],
  language: Language,
  files: Files = new Map(),
): Promise<Compiled> {
  const named = new Map(objects.map((object, index) => [`${index}.o`, object]));
  return gcc(sandbox, [...named.keys(), ...flags], new Map([...files, ...named]), language);
}

export const librariesAmong = (files: Files<Buffer>): Files<Buffer> =>
  new Map([...files].filter(([path]) => /\.(a|so|o)$/.test(path)));
