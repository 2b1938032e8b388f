/** Brings a program to compile, one diagnostic at a time. */

import { distinctMutations, type Mutation, type Sources, withSources } from '../mutation/edit.js';
import { withOutlines } from '../mutation/outline.js';
import { isError } from '../toolchain/diagnostics.js';
import type { Project } from '../toolchain/project.js';
import { diagnose, type SourceDiagnostic } from './candidates/compiler.js';
import { curesFor, fixItFor, renamings } from './candidates/cures.js';
import { type Draft, extended } from './draft.js';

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

/** Nothing, where no edits that `isSmall` allows will do. A draft that compiles comes back as it is. */
export async function mend(
  project: Project,
  start: Draft,
  isSmall: (sources: Sources) => boolean,
  mostCompiles: number,
) {
  let compiles = 0;
  async function examine(draft: Draft) {
    compiles += 1;
    const diagnostics = await diagnose(project, draft.sources);
    return { draft, diagnostics, errors: diagnostics.filter(isError) };
  }

  async function improve({
    draft,
    diagnostics,
    errors,
  }: Awaited<ReturnType<typeof examine>>): Promise<Draft | undefined> {
    if (errors.length === 0) return link(draft, diagnostics);
    for (const target of errors.slice(0, ERRORS_AT_A_TIME)) {
      const cures = await withOutlines(project, draft.sources, (outlines) => [...curesFor(outlines, target)]);
      for (const next of affordable(draft, cures)) {
        if (compiles >= mostCompiles) return undefined;
        const state = await examine(next);
        const mended = isProgress(target, errors, state.errors) ? await improve(state) : undefined;
        if (mended) return mended;
      }
    }
    return undefined;
  }

  async function link(draft: Draft, warnings: readonly SourceDiagnostic[]): Promise<Draft | undefined> {
    const built = draft.slips.length === 0 ? project : withSources(project, draft.sources);
    const errors = (await built.executable('plain')).diagnostics.filter(isError);
    const isLibrary = !project.program.needsMain && errors.some(({ undefinedName }) => undefinedName === 'main');
    const name = errors[0]?.undefinedName;
    if (errors.length === 0 || isLibrary) return draft;
    if (!name) return undefined;
    const cures = await withOutlines(project, draft.sources, (outlines) => [
      ...warnings.filter(({ message }) => message.includes(`'${name}'`)).flatMap((each) => [...fixItFor(each)]),
      ...renamings(outlines, name),
    ]);
    const [next] = affordable(draft, cures);
    return next && compiles < mostCompiles ? improve(await examine(next)) : undefined;
  }

  const affordable = (draft: Draft, cures: readonly Mutation[]) =>
    distinctMutations(draft.sources, cures)
      .map((cure) => extended(draft, cure))
      .filter(({ sources }) => isSmall(sources));

  return improve(await examine(start));
}
