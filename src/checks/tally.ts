import { type Block, type FaultKind, type Graded, prose } from '../core/finding.js';
import { listOf, plural } from '../core/text.js';
import type { Explanation } from '../faults/explain.js';

export interface Failure {
  /** A sentence or two, for the student and the model alike. Stored verdicts are found by it, so never reword it. */
  summary: string;
  /** What the student reads instead. */
  plainly?: string;
  /** More for the model, which does not see the details. */
  fact?: string;
  /** Asked for only where it is shown, since it may run the case again. */
  details?: () => Block[] | Promise<Block[]>;
  /** The same, for details that may find a fault. They follow the others. */
  explain?: () => Promise<Explanation>;
  /** One that the summary reports. */
  fault?: FaultKind;
  /** What a checker gave for a partly right answer. */
  credit?: number;
  ranOutOfTime?: boolean;
}

export interface CaseResult {
  name: string;
  weight: number;
  failure?: Failure;
}

const FAILURES_IN_FULL = 3;
const FAILURES_IN_BRIEF = 10;

const creditOf = ({ failure }: CaseResult) => (failure ? (failure.credit ?? 0) : 1);

/** The weighted share of cases passed, with feedback of bounded length. */
export async function tally(results: readonly CaseResult[], noun: string): Promise<Graded> {
  const sum = (value: (result: CaseResult) => number) => results.reduce((total, result) => total + value(result), 0);
  const earned = sum((result) => result.weight * creditOf(result));
  const failed = results.flatMap(({ name, failure }) => (failure ? [{ name, ...failure }] : []));
  const headline = `${results.length - failed.length} of ${plural(results.length, noun)} passed.`;

  const reports = await Promise.all(
    failed
      .slice(0, FAILURES_IN_BRIEF)
      .map(async ({ name, summary, plainly = summary, details, explain, fault }, index) => {
        const [shown = [], explained] = index < FAILURES_IN_FULL ? [await details?.(), await explain?.()] : [];
        const blocks = [prose(`Failed: ${name}. ${plainly}`.trim()), ...shown, ...(explained?.blocks ?? [])];
        return { blocks, fault: fault ?? explained?.fault };
      }),
  );
  const faults = [...new Set(reports.flatMap(({ fault }) => fault ?? []))];
  const unreported = failed.slice(FAILURES_IN_BRIEF).map(({ name }) => name);
  const facts = failed
    .slice(0, FAILURES_IN_FULL)
    .map(({ name, summary, fact }) => `Failed: ${name}. ${summary} ${fact ?? ''}`.trim());
  return {
    state: 'graded',
    fraction: earned / sum(({ weight }) => weight),
    cases: results.map(creditOf),
    feedback: [
      prose(headline),
      ...reports.flatMap(({ blocks }) => blocks),
      ...(unreported.length > 0 ? [prose(`Also failed: ${listOf(unreported, 20)}.`)] : []),
    ],
    facts: [headline, ...facts].join('\n'),
    ...(faults.length > 0 && { faults }),
  };
}

/** For an item that is all or nothing. To reword a headline, keep the old one as `facts`: stored verdicts are found by it. */
export function verdict(passed: boolean, headline: string, details: readonly Block[] = []): Graded {
  return { state: 'graded', fraction: Number(passed), feedback: [prose(headline), ...details], facts: headline };
}
