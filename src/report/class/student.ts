import { toCents } from '../../policy/score.js';
import type { Person } from '../../submission/identity.js';
import { type Audit, creditIn, isOpen } from '../audit.js';

/** One submission of a run. */
export interface Student {
  name: string;
  people: Person[];
  /** The scores on Gradescope of this submission, and of the student's first. */
  earlier?: number;
  first?: number;
  sources: [path: string, text: string][];
  audit: Audit;
}

/** As much of it as can be kept for a whole class. */
export interface Row extends Omit<Student, 'audit' | 'sources'> {
  score: number;
  max: number;
  isPending: boolean;
  /** Enough is known to tell whether it was late. */
  hasDates: boolean;
  change?: number;
  review: Audit['review'];
  items: RowItem[];
  model: string;
  compiler?: string;
  seconds: number;
  cost: number | null;
  tokens: number;
}

export interface RowItem {
  id: string;
  title: string;
  criterion: string;
  score: number;
  max: number;
  /** Absent while the item is pending. */
  credit?: number;
  verdict?: string;
  hasAdvice: boolean;
  hasEvidence: boolean;
  /** The passages that the model cited. */
  reading: string[];
}

export function rowOf({ audit, name, people, earlier, first }: Student): Row {
  const isPending = audit.findings.some(isOpen);
  const items = audit.findings.map((entry): RowItem => {
    const judgment = entry.state === 'graded' && !entry.override ? entry.judgment : undefined;
    return {
      id: entry.id,
      title: entry.title,
      criterion: entry.criterion,
      score: entry.score,
      max: entry.max_score,
      credit: isOpen(entry) ? undefined : creditIn(entry),
      verdict: judgment?.verdict,
      hasAdvice: Boolean(judgment?.advice || judgment?.answer?.criteria.some(({ message }) => message)),
      hasEvidence: Boolean(judgment?.evidence.length || judgment?.answer?.criteria.some(({ quote }) => quote)),
      reading: (judgment?.passages ?? []).map(({ citation }) => citation),
    };
  });
  return {
    name,
    people,
    earlier,
    first,
    items,
    isPending,
    hasDates: (audit.history?.due ?? audit.lateness) !== undefined,
    score: audit.score,
    max: audit.max_score,
    review: audit.review,
    cost: audit.cost,
    compiler: audit.toolchain?.compiler,
    // A provisional score is no change.
    change: earlier === undefined || isPending ? undefined : toCents(audit.score - earlier),
    model:
      audit.exchanges.length === 0
        ? ''
        : `${audit.model.name}${audit.model.provider === 'local' ? ' (a local preview)' : ''}`,
    seconds: audit.seconds.measuring + audit.seconds.asking,
    tokens: audit.tokens.input + audit.tokens.output,
  };
}
