/**
 * Release 0.2's request for a repair quoted the student's feedback, and was its own key. So a proposal that earned
 * points is found only through those words. What has not been reworded since is taken from `report/`.
 */
import type { CompilerFault } from '../../checks/compile.js';
import type { Fault, Headline } from '../../checks/kinds.js';
import { CASES_IN_BRIEF } from '../../checks/measured.js';
import { type Block, prose } from '../../core/finding.js';
import { failedCases, faultsOfItem, type MeasuredCase, type Measurement, unpack } from '../../core/measurement.js';
import { listOf, plural } from '../../core/text.js';
import { remark, showInput } from '../../report/measured/listings.js';
import type { Beside, Told } from '../../report/measured/words.js';
import { explainDiagnostics } from './compiler.js';
import { tellFault } from './faults.js';

function tellCase(failed: MeasuredCase, { faults, source = {} }: Measurement): Told {
  const [fault, cause] = [failed.fault, failed.cause].map((index = -1) => {
    const stored = faults[index];
    return stored && unpack<Fault>(stored);
  });
  if (!fault) return [''];
  const [brief, ...details] = tellFault(fault, { ...failed.shown, cause, source });
  const { input } = { ...failed.shown } as Pick<Beside, 'input'>;
  return failed.shown ? [brief, ...(input ? showInput(input) : []), ...details] : [brief];
}

function tellCases(measured: Measurement, noun: string): Block[] {
  const [{ length }, failed] = [measured.cases, failedCases(measured)];
  const unreported = failed.slice(CASES_IN_BRIEF).map(({ name }) => name);
  return [
    prose(`${length - failed.length} of ${plural(length, noun)} passed.`),
    ...failed.slice(0, CASES_IN_BRIEF).flatMap((each) => {
      const [brief, ...details] = tellCase(each, measured);
      return [prose(`Failed: ${each.name}. ${brief}`.trim()), ...details];
    }),
    ...remark(unreported.length > 0 && `Also failed: ${listOf(unreported, 20)}.`),
  ];
}

/** Nothing, where today's words are the same. */
export function formerFeedback(measured: Measurement): Block[] | undefined {
  const headline = unpack<Headline>(measured.headline);
  const diagnostics = (count?: number) =>
    explainDiagnostics(
      faultsOfItem(measured).map(unpack<CompilerFault>),
      { ...measured.shown, source: measured.source ?? {} },
      count,
    );
  if (headline.kind === 'cases-run') return tellCases(measured, headline.of === 'tests' ? 'test' : 'case');
  if (headline.kind === 'does-not-compile')
    return [prose(`Your code does not compile, so these ${headline.for} could not run.`), ...diagnostics()];
  if (headline.kind !== 'compilation' || headline.errors === 0) return undefined;
  return [
    prose(`Your code does not compile with ${headline.command}.`),
    ...diagnostics(headline.errors + headline.warnings),
  ];
}
