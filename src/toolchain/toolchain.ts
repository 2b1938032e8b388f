/** gcc and its kin, contained like any other run: a compiler does what the source tells it to. */
import { GraderFault } from '../core/errors.js';
import type { Files } from '../core/files.js';
import { excerpt } from '../core/text.js';
import { exitedWith, type Run, type Sandbox } from '../sandbox/run.js';
import { type Diagnostic, isError, parseDiagnostics } from './diagnostics.js';
import { c } from './languages/c.js';
import { COMPILER_LIMITS } from './limits.js';
import { compilerRelease } from './version.js';

export { COMPILER_LIMITS };

const OUTPUT = '.output';

/** `plain` is the course's own build. The others serve to find faults in code that it accepted, so they never warn. */
export const VARIANT_FLAGS = {
  plain: [],
  debug: ['-w', '-g', '-O0'],
  sanitized: [
    ...['-w', '-g', '-O0', '-fno-omit-frame-pointer', '-fsanitize=address,undefined', '-fno-sanitize-recover=all'],
    // After an index out of bounds, AddressSanitizer goes on to name the array.
    '-fsanitize-recover=bounds',
    '-fno-sanitize=object-size',
    // The source must not tell the builds apart, and a fortified call hides its fault from the sanitizer.
    ...['-U__SANITIZE_ADDRESS__', '-U_FORTIFY_SOURCE'],
    // Under wide address randomisation, a relocatable program can land where older sanitizers keep their heap.
    '-no-pie',
  ],
  threads: ['-w', '-g', '-O0', '-fno-omit-frame-pointer', '-fsanitize=thread', '-U__SANITIZE_THREAD__', '-no-pie'],
} satisfies Record<string, string[]>;

export type Variant = keyof typeof VARIANT_FLAGS;

export interface Compiled {
  /** Missing where the step failed; `diagnostics` then holds an error. */
  output?: Buffer;
  diagnostics: Diagnostic[];
}

/** A file's name must not read as an option. */
export const asArgument = (path: string): string => (/^[-@]/.test(path) ? `./${path}` : path);

export async function gcc(sandbox: Sandbox, args: readonly string[], files: Files): Promise<Compiled> {
  const baseline = c.baseline(await compilerRelease(sandbox), args);
  const command = [c.driver, ...baseline, ...args, '-fdiagnostics-color=never', '-o', OUTPUT];
  const run = await sandbox.run({ command, files, limits: COMPILER_LIMITS, collect: [OUTPUT], tool: true });
  return readBuild(run, OUTPUT);
}

/** Errors that only the rubric or the machine can cause. */
const SET_UP_FAULT =
  /^(?:gcc|cc1|collect2): (?:fatal )?error: (?:unrecognized |cannot execute |.*Resource temporarily unavailable).*|^\S*ld: cannot find (?:-l|\S*(?:crt|san)).*|^.*: No space left on device/m;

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
  if (run.ending.kind === 'exit') return excerpt(stderr.trim(), 4).replaceAll('\n', ' ') || 'the build failed';
  return 'the compiler ran out of time or memory. Look for an #include of something that is not a header, or a huge array or macro';
}

export function link(sandbox: Sandbox, objects: readonly Buffer[], flags: readonly string[], libs: readonly string[]) {
  const files = new Map(objects.map((object, index) => [`${index}.o`, object]));
  return gcc(sandbox, [...files.keys(), ...flags, ...libs.map((library) => `-l${library}`)], files);
}
