import type { Item } from '../assignment/assignment.js';
import type { Linter } from '../assignment/kinds/lint.js';
import { naturalOrder } from '../core/files.js';
import { placeOf } from '../core/measurement.js';
import { onceEach } from '../core/once.js';
import { shorten } from '../core/text.js';
import { isTranslatable } from '../toolchain/analysis/translation.js';
import { findLayoutFaults } from '../toolchain/linters/clang-format.js';
import { type LintFinding, linterVersion, NotParsed } from '../toolchain/linters/linter.js';
import type { Project } from '../toolchain/project.js';
import { notBuilt } from './compile.js';
import { type Measured, measured } from './measured.js';
import { excerptOf } from './shown.js';

export type LintHeadline = { kind: 'linted'; tool: Linter['tool']; findings: number; perFinding: number };

/** The lines as they should be hold the student's comments, so they are shown, and are no value for a model to be told. */
export type LintFault =
  | Extract<LintFinding, { kind: 'lint' }>
  | (Omit<Extract<LintFinding, { kind: 'layout' }>, 'expected'> & { findings: number });

const MOST_KEPT = 20;
const MOST_LINES = 20;
/** Otherwise a file that is wrong throughout would cost less than one with a few slips. */
const LINES_FOR_EACH_FINDING = 5;

const countOf = (finding: LintFinding) =>
  finding.kind === 'lint' ? 1 : Math.ceil(Math.max(finding.lines, finding.expected.length) / LINES_FOR_EACH_FINDING);

/** Rejects with a GraderFault where the tool fails. */
export async function lint(linter: Linter, project: Project): Promise<LintFinding[]> {
  if (linter.tool === 'clang-format') return findLayoutFaults(linter, project);
  // It loads a YAML parser, which other submissions do without.
  return (await import('../toolchain/linters/clang-tidy.js')).findTidyFaults(linter, project);
}

export async function checkLint(item: Item<'lint'>, project: Project): Promise<Measured> {
  const { linter, perFinding } = item;
  const version = await linterVersion(project.sandbox, linter);
  let all: LintFinding[];
  try {
    all = await lint(linter, project);
  } catch (error) {
    if (!(error instanceof NotParsed) || (await isTranslatable(project))) throw error;
    return notBuilt((await project.executable('plain')).diagnostics, project, 'rule');
  }
  const found = (await withoutStarters(all, item, project)).sort(
    (a, b) => naturalOrder(a.at.file, b.at.file) || a.at.line - b.at.line,
  );
  const findings = found.reduce((sum, finding) => sum + countOf(finding), 0);
  const kept = found.slice(0, MOST_KEPT);
  const faults = kept.map((finding): LintFault => {
    if (finding.kind === 'lint') return { ...finding, message: shorten(finding.message, 300) };
    const { expected: _, ...told } = finding;
    return { ...told, findings: countOf(finding) };
  });
  const layouts = kept.flatMap((each) =>
    each.kind === 'layout' && each.expected.join('')
      ? [[placeOf(each.at), excerptOf(`${each.expected.join('\n')}\n`, MOST_LINES)] as const]
      : [],
  );
  return measured(
    Math.max(0, Number((1 - findings * perFinding).toFixed(6))),
    { kind: 'linted', tool: linter.tool, findings, perFinding },
    { faults, own: project.own, shown: { version, layouts: Object.fromEntries(layouts) } },
  );
}

/** What the tool finds in the starter too, on lines that read the same, is not the student's doing. */
async function withoutStarters(found: LintFinding[], { linter, handedOut }: Item<'lint'>, project: Project) {
  const given = new Map([...handedOut].filter(([path]) => project.own.has(path)));
  if (!found.some(({ at }) => given.has(at.file))) return found;
  const starter = project.with(given);
  const linesOf = onceEach(({ own }: Project) => onceEach((file: string) => String(own.get(file)).split('\n')));
  function keyOf({ at, ...finding }: LintFinding, where: Project): string {
    const count = finding.kind === 'layout' ? finding.lines : 1;
    return JSON.stringify([at.file, finding, linesOf(where)(at.file).slice(at.line - 1, at.line - 1 + count)]);
  }
  const inStarter = await lint(linter, starter).catch((error) => {
    if (error instanceof NotParsed) return [];
    throw error;
  });
  // Each excuses one, and not the student's copies of it too.
  const excuses = inStarter.filter(({ at }) => given.has(at.file)).map((finding) => keyOf(finding, starter));
  return found.filter((finding) => {
    const index = excuses.indexOf(keyOf(finding, project));
    if (index >= 0) excuses.splice(index, 1);
    return index < 0;
  });
}
