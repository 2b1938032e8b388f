import type { Item } from '../assignment/assignment.js';
import { blankComments } from '../core/c-text.js';
import type { Graded } from '../core/finding.js';
import { plural } from '../core/text.js';
import { faultsIn } from '../toolchain/advice.js';
import { type Diagnostic, describeAll, explainDiagnostics, isError } from '../toolchain/diagnostics.js';
import { LANGUAGES } from '../toolchain/languages/index.js';
import type { Project } from '../toolchain/project.js';
import { verdict } from './tally.js';

const SILENCER = /(#\s*pragma|_Pragma\s*\(\s*")\s*(GCC|clang)\s+(diagnostic\s+(ignored|warning)|system_header)/;

/** Without tests that run the whole program, a set of functions is complete with no main. */
export async function compilerDiagnostics(project: Project): Promise<Diagnostic[]> {
  const { diagnostics } = await project.executable('plain');
  const isLibrary = !project.program.needsMain && diagnostics.some(({ undefinedName }) => undefinedName === 'main');
  return isLibrary ? diagnostics.filter(({ undefinedName }) => !undefinedName) : diagnostics;
}

export async function checkCompile(item: Item<'compile'>, project: Project): Promise<Graded> {
  const diagnostics = await compilerDiagnostics(project);
  const errors = diagnostics.filter(isError);
  const { make, flags, language } = project.program;
  const tool = make ? 'make' : [LANGUAGES[language].driver, ...flags].join(' ');
  if (errors.length > 0) {
    const warnings = diagnostics.filter((diagnostic) => !isError(diagnostic));
    const headline = `Your code does not compile with ${tool}.`;
    const failed = verdict(false, headline, explainDiagnostics([...errors, ...warnings], project.own));
    return { ...failed, facts: `${headline} ${describeAll(errors.slice(0, 1))}`, faults: faultsIn(diagnostics) };
  }
  if (diagnostics.length > 0) {
    const found = `Your code compiles with ${tool}, but with ${plural(diagnostics.length, 'warning')}.`;
    const consequence = item.denyWarnings
      ? 'To pass this item, fix every warning.'
      : 'That costs nothing here, but a warning often points at a bug.';
    const warned = verdict(!item.denyWarnings, `${found} ${consequence}`, explainDiagnostics(diagnostics, project.own));
    const facts = item.denyWarnings ? `${found} This item asks for none.` : warned.facts;
    return { ...warned, facts, faults: faultsIn(diagnostics) };
  }
  const silenced =
    item.denyWarnings && [...project.own].find(([, content]) => SILENCER.test(blankComments(content.toString())));
  if (silenced)
    return verdict(false, `${silenced[0]} switches warnings off with a pragma. Remove it, and fix the warnings.`);
  return verdict(true, `Your code compiles with ${tool}, without warnings.`);
}

/** What a model is told of the build, whether or not the rubric has a compile item. */
export async function compilerFacts(project: Project): Promise<string> {
  const diagnostics = await compilerDiagnostics(project);
  if (diagnostics.length === 0) return 'It compiles without warnings.';
  return `${diagnostics.some(isError) ? 'It does not compile:' : 'It compiles, with warnings:'}\n${describeAll(diagnostics)}`;
}

export async function measureBuild(project: Project): Promise<Graded> {
  return { state: 'graded', fraction: 1, facts: await compilerFacts(project) };
}

export function notBuilt(diagnostics: readonly Diagnostic[], project: Project, consequence: string): Graded {
  const [first] = diagnostics.filter(isError);
  return verdict(
    false,
    `Your code does not compile, so ${consequence}.`,
    explainDiagnostics(first ? [first] : [], project.own),
  );
}
