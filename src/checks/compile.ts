import type { Item } from '../assignment/assignment.js';
import { blankComments } from '../core/c-text.js';
import { type Diagnostic, isError } from '../toolchain/diagnostics.js';
import type { Project } from '../toolchain/project.js';
import { topicsIn } from '../toolchain/topics.js';
import type { Subject } from './kinds.js';
import { type Measured, measured } from './measured.js';

export type CompilerFault = Pick<Diagnostic, 'at' | 'message' | 'cause'> & { kind: Diagnostic['severity'] };

interface Counts {
  errors: number;
  warnings: number;
}

export type CompileHeadline =
  | ({ kind: 'build' } & Counts)
  | ({ kind: 'compilation'; command: string; warningsForbidden: boolean } & Counts)
  | { kind: 'warnings-switched-off'; file: string }
  | { kind: 'does-not-compile'; for: Subject | 'rule' | 'probe' | 'growth' | 'script' };

const SILENCER = /(#\s*pragma|_Pragma\s*\(\s*")\s*(GCC|clang)\s+(diagnostic\s+(ignored|warning)|system_header)/;
/** Of each severity. */
const MOST_KEPT = 7;

/** Without tests that run the whole program, a set of functions is complete with no main. */
export async function compilerDiagnostics(project: Project): Promise<Diagnostic[]> {
  const { diagnostics } = await project.executable('plain');
  const isLibrary = !project.program.needsMain && diagnostics.some(({ undefinedName }) => undefinedName === 'main');
  return isLibrary ? diagnostics.filter(({ undefinedName }) => !undefinedName) : diagnostics;
}

export function compilerFault({ severity, at, message, cause }: Diagnostic): CompilerFault {
  return { kind: severity, at, message, cause };
}

/** The first few of each severity, in the compiler's order, and how many there are. */
function countAndKeep(diagnostics: readonly Diagnostic[]): Counts & { faults: CompilerFault[] } {
  const seen = { error: 0, warning: 0 };
  const faults = diagnostics.filter(({ severity }) => ++seen[severity] <= MOST_KEPT).map(compilerFault);
  return { errors: seen.error, warnings: seen.warning, faults };
}

/** The build alone, whether or not the rubric has a compile item. */
export async function measureBuild(project: Project): Promise<Measured> {
  const { faults, ...counts } = countAndKeep(await compilerDiagnostics(project));
  return measured(Number(counts.errors === 0), { kind: 'build', ...counts }, { faults });
}

export async function checkCompile({ denyWarnings }: Item<'compile'>, project: Project): Promise<Measured> {
  const { own, builder } = project;
  const diagnostics = await compilerDiagnostics(project);
  const isSilenced = ([, content]: [string, Buffer]) => SILENCER.test(blankComments(content.toString()));
  const [file] = (denyWarnings && diagnostics.length === 0 && [...own].find(isSilenced)) || [];
  if (file) return measured(0, { kind: 'warnings-switched-off', file });

  const { faults, ...counts } = countAndKeep(diagnostics);
  const { command } = builder;
  const passes = counts.errors === 0 && !(denyWarnings && counts.warnings > 0);
  const headline = { kind: 'compilation', command, warningsForbidden: denyWarnings, ...counts } as const;
  const found = measured(Number(passes), headline, { faults, own });
  return diagnostics.length > 0 ? { ...found, faults: topicsIn(diagnostics) } : found;
}

export function notBuilt(
  diagnostics: readonly Diagnostic[],
  { own }: Project,
  purpose: Extract<CompileHeadline, { kind: 'does-not-compile' }>['for'],
): Measured {
  const faults = diagnostics.filter(isError).slice(0, 1).map(compilerFault);
  return measured(0, { kind: 'does-not-compile', for: purpose }, { faults, own });
}
