import { type Assignment, type Item, isJudged, isWritten, itemsOf, type Program } from '../../assignment/assignment.js';
import { type Finding, judgmentIn } from '../../core/finding.js';
import { sha256 } from '../../core/hash.js';
import { onceEach } from '../../core/once.js';
import { workOf } from '../../core/record.js';
import { isFailure, toCents } from '../../policy/score.js';
import type { Person } from '../../submission/identity.js';
import { type Audit, creditIn, isOpen, stateIn } from '../audit.js';
import { hasOverrides, isOverridden } from '../marks.js';
import { similarityKey } from './sources.js';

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
  /** Staff have changed the score. */
  isOverridden: boolean;
  work?: string;
  /** The earlier submission whose grade it keeps, past the cap. */
  keeps?: string;
  slip?: string;
  /** Enough is known to tell whether it was late. */
  hasDates: boolean;
  change?: number;
  review: Audit['review'];
  items: RowItem[];
  model: string;
  /** A small local model gave its verdicts. */
  isPreview: boolean;
  compiler?: string;
  seconds: number;
  cost: number | null;
  tokens: number;
}

export interface RowItem {
  id: string;
  title: string;
  criterion: string;
  state: Finding['state'];
  score: number;
  max: number;
  /** Absent while the item is pending. */
  credit?: number;
  /** The model's, whatever staff made of it. */
  verdict?: string;
  judged?: number;
  sure?: number;
  votes?: string[];
  /** The model has something to judge here. */
  isAskable: boolean;
  /** The record has no finding that fits today's item. */
  isStale: boolean;
  isDecided: boolean;
  isOverridden: boolean;
  comment?: string;
  /** The same for identical work, and for nearly identical work. */
  identical: string;
  similar?: string;
  hasAdvice: boolean;
  hasEvidence: boolean;
  /** The passages that the model cited. */
  reading: string[];
}

export function rowOf(student: Student, assignment?: Assignment): Row {
  const { audit, name, people, earlier, first } = student;
  const isPending = audit.findings.some(isOpen);
  const work = workOf(audit);
  const isPreview = audit.exchanges.length > 0 && audit.model.provider === 'local';
  const judgedItems = assignment ? itemsOf(assignment).filter(isJudged) : [];
  const similarityOf = onceEach((subject: Item | Program) => {
    const item = judgedItems.find((each) => each === subject || each.reads[0] === subject);
    return item && similarityKey(item, student);
  });
  const items = audit.findings.map((entry): RowItem => {
    const judgment = judgmentIn(entry);
    const item = judgedItems.find(({ id }) => id === entry.id);
    return {
      id: entry.id,
      title: entry.title,
      criterion: entry.criterion,
      score: entry.score,
      max: entry.max_score,
      credit: isOpen(entry) ? undefined : creditIn(entry),
      state: stateIn(entry),
      verdict: judgment?.verdict,
      judged: entry.state === 'graded' && judgment ? entry.fraction : undefined,
      sure: judgment?.sure,
      votes: judgment?.votes,
      isAskable: judgment !== undefined || isFailure({ finding: entry }),
      isStale: entry.state === 'pending' && entry.stale !== undefined && !entry.override,
      isDecided: entry.override !== undefined,
      isOverridden: isOverridden(entry),
      comment: entry.override?.feedback,
      // A key hashes all that the test or the model saw. Past a cap, the grade is not for this work.
      identical: sha256(entry.key || (audit.cap ? name : (work ?? name))).slice(0, 16),
      similar: item && similarityOf(isWritten(item) ? item : item.program),
      hasAdvice: Boolean(judgment?.advice || judgment?.answer?.criteria.some(({ message }) => message)),
      hasEvidence: Boolean(judgment?.evidence.length || judgment?.answer?.criteria.some(({ quote }) => quote)),
      reading: ((!entry.override && judgment?.passages) || []).map(({ citation }) => citation),
    };
  });
  return {
    name,
    people,
    earlier,
    first,
    items,
    isPending,
    isPreview,
    isOverridden: hasOverrides(audit),
    work,
    keeps: audit.cap && audit.history?.kept?.name,
    slip: audit.repair?.slip,
    hasDates: (audit.history?.due ?? audit.lateness) !== undefined,
    score: audit.score,
    max: audit.max_score,
    review: audit.review,
    cost: audit.cost,
    compiler: audit.toolchain?.compiler,
    // A provisional score is no change.
    change: earlier === undefined || isPending ? undefined : toCents(audit.score - earlier),
    model: audit.exchanges.length === 0 ? '' : `${audit.model.name}${isPreview ? ' (a local preview)' : ''}`,
    seconds: audit.seconds.measuring + audit.seconds.asking,
    tokens: audit.tokens.input + audit.tokens.output,
  };
}
