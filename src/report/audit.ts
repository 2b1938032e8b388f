/**
 * audit.json: a record and its history on disk, with the grade that was last computed from them, so that the file
 * explains that grade with nothing else at hand. No grade is ever computed from the points in it. It holds no key.
 */

import * as z from 'zod';
import { type Assignment, itemsOf } from '../assignment/assignment.js';
import { Override } from '../assignment/overrides.js';
import { Exchange, sumTokens, Tokens } from '../core/exchange.js';
import { Block, Finding } from '../core/finding.js';
import { sha256 } from '../core/hash.js';
import { LineComment } from '../core/line-comment.js';
import { Notice } from '../core/notice.js';
import { Flag, Hashes, History, ModelUsed, StoredCause, type SubmissionRecord } from '../core/record.js';
import { LineEdit, Regained, Repair } from '../core/repair.js';
import { TracedItem } from '../core/trace.js';
import { costOf } from '../model/budget.js';
import type { Grade } from '../policy/finalize.js';
import { Lateness } from '../policy/lateness.js';
import { creditOf, scoredItems, stateOf } from '../policy/score.js';
import { commentsOn } from './comments.js';
import { selfContained } from './distinct-faults.js';
import { capNotice } from './feedback.js';
import { feedbackOn } from './finding.js';
import { noticeBlocks } from './notices.js';

const Decision = z.object(Override.pick({ note: true, feedback: true, by: true, at: true }).shape);

/** An intersection would say the same, but reads each finding twice and then merges the two. */
function findingWith<Shape extends z.ZodRawShape>(shape: Shape) {
  const [graded, ungraded] = Finding.options;
  return z.discriminatedUnion('state', [graded.extend(shape), ungraded.extend(shape)]);
}

/** What the student read. It is written for whoever reads the file, and no grade or key rests on it. */
const feedback = z.array(Block);
const Worded = findingWith({ feedback });

const AuditedFinding = findingWith({
  feedback,
  number: z.string(),
  title: z.string(),
  criterion: z.string(),
  kind: z.string(),
  visibility: z.string(),
  score: z.number(),
  max_score: z.number(),
  /** What is at stake, for a bonus or a penalty, whose `max_score` is 0. */
  worth: z.number().optional(),
  override: Decision.extend({ credit: z.number(), criteria: Override.shape.criteria }).optional(),
  regained: Regained.optional(),
});

export const Audit = z.object({
  version: z.literal(1),
  /** Its findings hold data. Those of release 0.2 and before hold sentences. */
  holds_data: z.literal(true).optional(),
  rubricate: z.string(),
  graded_at: z.string(),
  title: z.string().optional(),
  hashes: Hashes,
  former_hashes: z.array(z.string()).optional(),
  toolchain: z.object({ compiler: z.string() }).optional(),
  model: ModelUsed,
  score: z.number(),
  max_score: z.number(),
  review: z.array(Flag),
  lateness: Lateness.optional(),
  adjustments: z.array(Decision.extend({ adjust: z.number() })).optional(),
  /** What the student was told, where the submission is past the cap. */
  cap: z.string().optional(),
  notices: z.array(Notice).optional(),
  /** Those in words. */
  notes: z.array(z.string()),
  /** As they count. One whose `key` is empty and that has no `definition` was made by policy, and not found. */
  findings: z.array(AuditedFinding),
  /** What was found, where policy counts something else. */
  set_aside: z.array(Worded).optional(),
  flags: z.array(Flag).optional(),
  history: History.optional(),
  builds: z.array(Finding).optional(),
  summary: Worded.optional(),
  proposals: z.array(Finding).optional(),
  /** The small edit that makes the visible cases pass, where one was found. */
  repair: z.object({ edits: z.array(LineEdit), slip: z.string() }).optional(),
  /** The searches behind that, one for each program. */
  repairs: z.array(Repair).optional(),
  /** What the debugger saw. */
  traced: z.array(TracedItem).optional(),
  causes: z.array(StoredCause).optional(),
  /** What the student read at the lines of their code. No grade or key rests on it. */
  comments: z.array(LineComment).optional(),
  /** Each `system` and each of the `parts` is a name in `blocks`. */
  exchanges: z.array(Exchange),
  blocks: z.record(z.string(), z.string()),
  /** Of this run alone. */
  tokens: Tokens,
  /** In dollars, where the rubric sets a price. */
  cost: z.number().nullable(),
  seconds: z.object({ measuring: z.number(), asking: z.number() }),
});

export type Audit = z.infer<typeof Audit>;

export function auditOf(assignment: Assignment, grade: Grade): Audit {
  const { record } = grade;
  const blocks: Audit['blocks'] = {};
  const nameOf = (text: string) => {
    const name = sha256(text).slice(0, 12);
    blocks[name] = text;
    return name;
  };
  const tokens = sumTokens(
    record.exchanges.flatMap(({ reused, attempts }) => (reused ? [] : attempts.map((each) => each.tokens))),
  );
  const { price } = assignment.model;
  const counted = new Set(scoredItems(grade).map(({ finding }) => finding));
  const repaired = grade.repairs.filter(({ outcome }) => outcome === 'passes');
  const comments = commentsOn(assignment, grade);
  const decision = ({ note, feedback, by, at }: Override) => ({ note, feedback, by, at });
  const worded = (finding: Finding) => {
    const item = itemsOf(assignment).find(({ id }) => id === finding.id);
    const additions = item && finding.state === 'graded' ? selfContained(assignment, record, item, finding) : undefined;
    return { ...finding, feedback: feedbackOn(assignment, item, finding, additions) };
  };

  return {
    version: 1,
    holds_data: true,
    rubricate: record.release,
    graded_at: record.assessedAt,
    title: assignment.title,
    hashes: record.hashes,
    former_hashes: record.partialHashes,
    toolchain: record.compiler ? { compiler: record.compiler } : undefined,
    model: record.model,
    score: grade.score,
    max_score: grade.max,
    review: grade.review,
    lateness: grade.lateness,
    adjustments: grade.adjustments.map((override) => ({ adjust: override.adjust ?? 0, ...decision(override) })),
    cap: grade.cap && capNotice(grade.cap),
    notices: record.notices,
    notes: noticeBlocks(record.notices).map(({ text }) => text),
    findings: grade.criteria.flatMap(({ criterion, items }) =>
      items.map(({ item: { title, kind, visibility }, finding, number, score, max, worth, override, regained }) => ({
        ...worded(finding),
        number,
        title,
        criterion: criterion.name,
        kind,
        visibility,
        score,
        max_score: max,
        worth: worth === max ? undefined : worth,
        override: override && { credit: override.credit ?? 0, criteria: override.criteria, ...decision(override) },
        regained,
      })),
    ),
    set_aside: [...record.findings.values()].filter((finding) => !counted.has(finding)).map(worded),
    flags: record.flags,
    history: grade.history,
    builds: record.builds,
    summary: record.summary && worded(record.summary),
    proposals: record.proposals,
    repair: repaired[0] && { edits: repaired.flatMap(({ edits }) => edits), slip: repaired[0].slip ?? '' },
    repairs: record.repairs.length > 0 ? record.repairs : undefined,
    traced: record.traced,
    causes: record.causes.length > 0 ? record.causes : undefined,
    comments: comments.length > 0 ? comments : undefined,
    exchanges: record.exchanges.map((exchange) => ({
      ...exchange,
      system: nameOf(exchange.system),
      parts: exchange.parts.map(nameOf),
    })),
    blocks,
    tokens,
    cost: price && record.model.provider !== 'local' ? Number(costOf(tokens, price).toFixed(9)) : null,
    seconds: record.seconds,
  };
}

export function recordOf(audit: Audit, sources: Iterable<[string, string]> = []): SubmissionRecord {
  const found = audit.findings.filter(({ key, definition }) => key !== '' || definition !== undefined);
  const findings = [...found, ...(audit.set_aside ?? [])].map((entry) => Finding.parse(entry));
  return {
    release: audit.rubricate,
    assessedAt: audit.graded_at,
    hashes: audit.hashes,
    partialHashes: audit.former_hashes ?? [],
    compiler: audit.toolchain?.compiler,
    model: audit.model,
    findings: new Map(findings.map((finding) => [finding.id, finding])),
    builds: audit.builds ?? [],
    summary: audit.summary && Finding.parse(audit.summary),
    proposals: audit.proposals ?? [],
    repairs: audit.repairs ?? [],
    causes: audit.causes ?? [],
    traced: audit.traced,
    notices: audit.notices ?? [],
    flags: audit.flags ?? [],
    exchanges: exchangesOf(audit),
    sources: new Map(sources),
    seconds: audit.seconds,
  };
}

export const historyOf = ({ history }: Audit, name: string): History => ({ attempts: [], ...history, name });

export type AuditedFinding = z.infer<typeof AuditedFinding>;

export const stateIn = (entry: AuditedFinding): Finding['state'] => stateOf({ ...entry, finding: entry });
export const isOpen = (entry: AuditedFinding): boolean => stateIn(entry) === 'pending';
export const creditIn = (entry: AuditedFinding): number => creditOf({ ...entry, finding: entry });

/** With their texts in place. With `id`, only those about that item. */
export function exchangesOf({ exchanges, blocks }: Pick<Audit, 'exchanges' | 'blocks'>, id?: string): Exchange[] {
  const textOf = (name: string) => blocks[name] ?? '';
  return exchanges
    .filter(({ items }) => id === undefined || items.includes(id))
    .map((exchange) => ({ ...exchange, system: textOf(exchange.system), parts: exchange.parts.map(textOf) }));
}
