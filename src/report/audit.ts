/**
 * audit.json: a record and its history on disk, with the grade that was last computed from them, so that the file
 * explains that grade with nothing else at hand. No grade is ever computed from the points in it. It holds no key.
 */
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { Override } from '../assignment/overrides.js';
import { Exchange, sumTokens, Tokens } from '../core/exchange.js';
import { Finding } from '../core/finding.js';
import { sha256 } from '../core/hash.js';
import { Flag, Hashes, History, ModelUsed, type SubmissionRecord } from '../core/record.js';
import { LineEdit, Regained, Repair } from '../core/repair.js';
import { costOf } from '../model/budget.js';
import type { Grade } from '../policy/finalize.js';
import { Lateness } from '../policy/lateness.js';
import { REQUIRES_MESSAGE } from '../policy/requires.js';
import { creditOf, scoredItems, stateOf } from '../policy/score.js';

const Decision = z.object(Override.pick({ note: true, feedback: true, by: true, at: true }).shape);

const AuditedItem = z.object({
  number: z.string(),
  title: z.string(),
  criterion: z.string(),
  kind: z.string(),
  visibility: z.string(),
  score: z.number(),
  max_score: z.number(),
  override: Decision.extend({ credit: z.number() }).optional(),
  regained: Regained.optional(),
});

export const Audit = z.object({
  version: z.literal(1),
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
  notes: z.array(z.string()),
  /** As they count. One whose `key` is empty and that has no `definition` was made by policy, and not found. */
  findings: z.array(Finding.and(AuditedItem)),
  /** What was found, where policy counts something else. */
  set_aside: z.array(Finding).optional(),
  flags: z.array(Flag).optional(),
  history: History.optional(),
  summary: Finding.optional(),
  /** The small edit that makes the visible cases pass, where one was found. */
  repair: z.object({ edits: z.array(LineEdit), slip: z.string() }).optional(),
  /** The searches behind that, one for each program. */
  repairs: z.array(Repair).optional(),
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
  const decision = ({ note, feedback, by, at }: Override) => ({ note, feedback, by, at });

  return {
    version: 1,
    rubricate: record.release,
    graded_at: record.assessedAt,
    title: assignment.title,
    hashes: record.hashes,
    former_hashes: record.formerHashes,
    toolchain: record.compiler ? { compiler: record.compiler } : undefined,
    model: record.model,
    score: grade.score,
    max_score: grade.max,
    review: grade.review,
    lateness: grade.lateness,
    adjustments: grade.adjustments.map((override) => ({ adjust: override.adjust ?? 0, ...decision(override) })),
    cap: grade.cap?.notice,
    notes: record.notes,
    findings: grade.criteria.flatMap(({ criterion, items }) =>
      items.map(({ item: { title, kind, visibility }, finding, number, score, max, override, regained }) => ({
        ...finding,
        number,
        title,
        criterion: criterion.name,
        kind,
        visibility,
        score,
        max_score: max,
        override: override && { credit: override.credit ?? 0, ...decision(override) },
        regained,
      })),
    ),
    set_aside: [...record.findings.values()].filter((finding) => !counted.has(finding)),
    flags: record.flags,
    history: grade.history,
    summary: record.summary,
    repair: repaired[0] && { edits: repaired.flatMap(({ edits }) => edits), slip: repaired[0].slip ?? '' },
    repairs: record.repairs,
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
  // The first release stored `requires` as a finding, and mixed its flags with other reasons to look.
  const isFound = ({ key, definition, feedback }: Finding) =>
    (key !== '' || definition !== undefined) && !feedback[0]?.text.startsWith(REQUIRES_MESSAGE);
  const isOwnFlag = ({ reason }: Flag) =>
    !audit.findings.some(({ review }) => review === reason) && !/^The override .* has lapsed/s.test(reason);
  const findings = [...audit.findings.filter(isFound).map((entry) => Finding.parse(entry)), ...(audit.set_aside ?? [])];
  return {
    release: audit.rubricate,
    assessedAt: audit.graded_at,
    hashes: audit.hashes,
    formerHashes: audit.former_hashes ?? [],
    compiler: audit.toolchain?.compiler,
    model: audit.model,
    findings: new Map(findings.map((finding) => [finding.id, finding])),
    summary: audit.summary,
    repairs: audit.repairs,
    notes: audit.notes,
    flags: audit.flags ?? audit.review.filter(isOwnFlag),
    exchanges: exchangesOf(audit),
    sources: new Map(sources),
    seconds: audit.seconds,
  };
}

export const historyOf = ({ history, lateness }: Audit, name: string): History => ({
  ...(history ?? { attempts: [], days_late: lateness?.days }),
  name,
});

export type AuditedFinding = Audit['findings'][number];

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
