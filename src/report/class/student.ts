import { type Assignment, type Item, isJudged, isWritten, itemsOf, type Program } from '../../assignment/assignment.js';
import { type Verdicts, verdictsIn } from '../../assignment/criterion-verdicts.js';
import { type Judgment, judgmentIn } from '../../core/finding.js';
import { sha256 } from '../../core/hash.js';
import type { Notice } from '../../core/notice.js';
import { onceEach } from '../../core/once.js';
import { type WorkHashes, workOf } from '../../core/record.js';
import { correctedCriteria } from '../../policy/corrections.js';
import { overridesFor, TOTAL } from '../../policy/overrides.js';
import { isConfirmed, isFailure, toCents } from '../../policy/score.js';
import type { Person } from '../../submission/identity.js';
import { type Audit, type AuditedFinding, creditIn, isOpen, stateIn } from '../audit.js';
import { hasOverrides, isOverridden } from '../marks.js';
import { printable } from '../render.js';
import { mistakesOf, type RowMistakes } from './mistakes.js';
import { similarityKey } from './sources.js';
import type { Cell, StudentView } from './view.js';

/** A document or a picture of the upload. */
export interface Original {
  path: string;
  /** From the submission's folder in the run. It has none if it could not be read. */
  copy?: string;
}

/** One submission of a run. */
export interface Student {
  name: string;
  people: Person[];
  /** The scores on Gradescope of this submission, and of the student's first. */
  earlier?: number;
  first?: number;
  sources: [path: string, text: string][];
  /** A run of an older release has none, nor has one that grades only code. */
  originals?: Original[];
  audit: Audit;
}

/** As much of it as can be kept for a whole class: what the page shows, and what only commands need. */
export interface Row extends Omit<StudentView, 'cells'> {
  items: RowItem[];
  mistakes: RowMistakes;
  review: Audit['review'];
  max: number;
  first?: number;
  work?: string;
  hashes: WorkHashes;
  hasConflict: boolean;
  adjustments: Audit['adjustments'];
  /** The earlier submission whose grade it keeps, past the cap. */
  keeps?: string;
  /** Enough is known to tell whether it was late. */
  hasDates: boolean;
  model: string;
  /** A small local model gave its verdicts. */
  isPreview: boolean;
  /** How much of the upload could not be used, as with an archive that does not open, or a link in place of files. */
  unread?: 'all' | 'part';
  compiler?: string;
  seconds: number;
  cost: number | null;
  tokens: number;
}

/** A cell, but for what depends on the rest of the class. */
export interface RowItem extends Omit<Cell, 'priority' | 'doubts'> {
  id: string;
  title: string;
  criterion: string;
  max: number;
  /** The model's, whatever staff made of it. */
  judgment?: Judgment;
  /** The model has something to judge here. */
  isAskable: boolean;
  /** The record has no finding that fits today's item. */
  isStale: boolean;
  /** The same for nearly identical work. */
  similar?: string;
}

export const isAboveMaximum = ({ score, max, adjustments = [] }: Row): boolean =>
  score > max && adjustments.some(({ adjust }) => adjust > 0);

export const hashesOf = ({ hashes, former_hashes = [] }: Audit): WorkHashes => ({
  hashes,
  partialHashes: former_hashes,
});

/** The verdicts that count. A percentage of staff's own says nothing of them. */
export function criteriaOf(item: Item, entry: AuditedFinding): Verdicts | undefined {
  if (!isWritten(item) || item.criteria.length === 0) return undefined;
  const { override } = entry;
  if (override && !override.criteria && !isConfirmed({ ...entry, finding: entry })) return undefined;
  const results = correctedCriteria(item, entry, { criteria: override?.criteria ?? {} });
  return results && verdictsIn(results);
}

/** What Canvas and Moodle make of a link, or of text that was typed into a box. */
const TYPED = /^(link|text|onlinetext)\.html$/;

function unreadOf({ sources, audit: { notices = [], findings, cap } }: Student): Row['unread'] {
  if (cap) return undefined;
  const has = (...kinds: Notice['kind'][]) => notices.some(({ kind }) => kinds.includes(kind));
  const isShut = has('bad-zip', 'bad-zip-entry', 'other-archive', 'file-too-large');
  const isMissing = has('missing-file', 'no-match', 'ambiguous-file');
  const isRefused = has('upload-too-large', 'too-many-sources', 'sources-too-large');
  // A pattern such as `*` takes these in too.
  const isNoWork = (path: string) =>
    notices.some((notice) => notice.kind === 'other-archive' && notice.path.endsWith(path)) ||
    (TYPED.test(path) && !findings.some(({ taken }) => taken));
  if (sources.length > 0 ? sources.every(([path]) => isNoWork(path)) : isShut || isMissing || isRefused) return 'all';
  return isRefused || (isShut && isMissing) ? 'part' : undefined;
}

export function rowOf(student: Student, assignment?: Assignment): Row {
  const { audit, name, people, earlier, first } = student;
  const isProvisional = audit.findings.some(isOpen);
  const work = workOf(audit);
  const hashes = hashesOf(audit);
  const { holding, conflicts } = overridesFor(assignment ?? { overrides: [] }, { name }, hashes);
  const isPreview = audit.exchanges.length > 0 && audit.model.provider === 'local';
  const judgedItems = assignment ? itemsOf(assignment).filter(isJudged) : [];
  const similarityOf = onceEach((subject: Item | Program) => {
    const item = judgedItems.find((each) => each === subject || each.reads[0] === subject);
    return item && similarityKey(item, student);
  });
  const flagsOn = (wanted: string) =>
    audit.review.flatMap(({ id, reason }) => (id === wanted ? printable(reason) : []));
  const items = audit.findings.map((entry): RowItem => {
    const judgment = judgmentIn(entry);
    const item = judgedItems.find(({ id }) => id === entry.id);
    // That it is pending says all there is to say of an item for staff.
    const flags = flagsOn(entry.id).slice(Number(entry.kind === 'staff' && isOpen(entry)));
    // A key hashes all that the test or the model saw, and the model sees no picture.
    const key = entry.taken?.unread.length ? '' : entry.key;
    return {
      id: entry.id,
      title: entry.title,
      criterion: entry.criterion,
      score: entry.score,
      max: entry.max_score,
      credit: isOpen(entry) ? undefined : creditIn(entry),
      state: stateIn(entry),
      judgment,
      judged: entry.state === 'graded' && judgment ? entry.fraction : undefined,
      isAskable: judgment !== undefined || isFailure({ finding: entry }),
      isStale: entry.state === 'pending' && entry.stale !== undefined && !entry.override,
      ...(entry.override && { isDecided: true, isOverridden: isOverridden(entry), comment: entry.override.feedback }),
      hasConflict: conflicts.some(({ id }) => id === entry.id) || undefined,
      criteria: item && criteriaOf(item, entry),
      flags: flags.length > 0 ? flags : undefined,
      // Past a cap, the grade is not for this work.
      identical: sha256(key || (audit.cap ? name : (work ?? name))).slice(0, 16),
      similar: item && similarityOf(isWritten(item) ? item : item.program),
    };
  });
  const comments = holding.flatMap(({ file, feedback }) => (file && feedback) || []);
  return {
    name,
    people,
    earlier,
    first,
    items,
    isProvisional,
    isPreview,
    unread: unreadOf(student),
    isOverridden: hasOverrides(audit),
    flags: flagsOn(TOTAL),
    comments: comments.length > 0 ? comments : undefined,
    work,
    hashes,
    hasConflict: conflicts.length > 0,
    hasTotalConflict: conflicts.some(({ id }) => id === TOTAL) || undefined,
    adjustments: audit.adjustments,
    keeps: audit.cap && audit.history?.kept?.name,
    slip: audit.repair?.slip,
    mistakes: mistakesOf(student),
    hasDates: (audit.history?.due ?? audit.lateness) !== undefined,
    score: audit.score,
    max: audit.max_score,
    review: audit.review,
    cost: audit.cost,
    compiler: audit.toolchain?.compiler,
    // A provisional score is no change.
    change: earlier === undefined || isProvisional ? undefined : toCents(audit.score - earlier),
    model: audit.exchanges.length === 0 ? '' : `${audit.model.name}${isPreview ? ' (a local preview)' : ''}`,
    seconds: audit.seconds.measuring + audit.seconds.asking,
    tokens: audit.tokens.input + audit.tokens.output,
  };
}
