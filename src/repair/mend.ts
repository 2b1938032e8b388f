/** Brings a program to compile, one error at a time. */

import { distinctMutations, type Mutation, type Sources, withSources } from '../mutation/edit.js';
import { withOutlines } from '../mutation/outline.js';
import { isError } from '../toolchain/diagnostics.js';
import type { Project } from '../toolchain/project.js';
import { diagnose, type SourceDiagnostic } from './candidates/compiler.js';
import { curesFor, fixItFor, renamings } from './candidates/cures.js';
import { type Revision, revised } from './revision.js';

const ERRORS_AT_A_TIME = 3;

const gistOf = ({ message }: SourceDiagnostic) => message.replace(/\d+/g, '');

/** A fix may uncover errors that the first one hid, so fewer errors is not the only sign of progress. */
function isProgress(
  target: SourceDiagnostic,
  before: readonly SourceDiagnostic[],
  after: readonly SourceDiagnostic[],
): boolean {
  const alike = (all: readonly SourceDiagnostic[]) => all.filter((each) => gistOf(each) === gistOf(target)).length;
  const syntactic = (all: readonly SourceDiagnostic[]) => all.filter(({ message }) => /^expected/.test(message));
  const [first] = syntactic(after);
  const isBrokenAnew =
    first && (syntactic(before).length === 0 || (syntactic([target]).length > 0 && first.offset <= target.offset + 3));
  return after.length < before.length || (alike(after) < alike(before) && !isBrokenAnew);
}

/** Nothing, where no edits that `isSmall` allows make it compile. A revision that compiles comes back as it is. */
export async function mend(
  project: Project,
  start: Revision,
  isSmall: (sources: Sources) => boolean,
  mostCompiles: number,
) {
  let compiles = 0;
  function compile({ sources }: Revision) {
    compiles += 1;
    return diagnose(project, sources);
  }

  async function improve(revision: Revision, diagnostics: readonly SourceDiagnostic[]): Promise<Revision | undefined> {
    const errors = diagnostics.filter(isError);
    if (errors.length === 0) return link(revision, diagnostics);
    for (const target of errors.slice(0, ERRORS_AT_A_TIME)) {
      const cures = await withOutlines(project, revision.sources, (outlines) => [...curesFor(outlines, target)]);
      for (const next of affordable(revision, cures)) {
        if (compiles >= mostCompiles) return undefined;
        const after = await compile(next);
        const mended = isProgress(target, errors, after.filter(isError)) ? await improve(next, after) : undefined;
        if (mended) return mended;
      }
    }
    return undefined;
  }

  async function link(revision: Revision, warnings: readonly SourceDiagnostic[]): Promise<Revision | undefined> {
    const built = revision.slips.length === 0 ? project : withSources(project, revision.sources);
    const errors = (await built.executable('plain')).diagnostics.filter(isError);
    const isLibrary = !project.program.needsMain && errors.some(({ undefinedName }) => undefinedName === 'main');
    const name = errors[0]?.undefinedName;
    if (errors.length === 0 || isLibrary) return revision;
    if (!name) return undefined;
    const cures = await withOutlines(project, revision.sources, (outlines) => [
      ...warnings.filter(({ message }) => message.includes(`'${name}'`)).flatMap(fixItFor),
      ...renamings(outlines, name),
    ]);
    const [next] = affordable(revision, cures);
    return next && compiles < mostCompiles ? improve(next, await compile(next)) : undefined;
  }

  const affordable = (revision: Revision, cures: readonly Mutation[]) =>
    distinctMutations(revision.sources, cures)
      .map((cure) => revised(revision, cure))
      .filter(({ sources }) => isSmall(sources));

  return improve(start, await compile(start));
}
