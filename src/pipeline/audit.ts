/** The record from which a grade can be explained, with nothing else at hand. It holds no key. */

import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { Exchange, Tokens } from '../core/exchange.js';
import { Finding } from '../core/finding.js';
import { sha256 } from '../core/hash.js';
import { VERSION } from '../core/installation.js';
import { costOf } from '../model/budget.js';
import type { Chat } from '../model/chat.js';
import { creditOf, type Grade, scoredItems } from '../policy/score.js';
import type { Grading } from './grading.js';

const AuditedItem = z.object({
  number: z.string(),
  title: z.string(),
  criterion: z.string(),
  kind: z.string(),
  visibility: z.string(),
  score: z.number(),
  max_score: z.number(),
  override: z.object({ credit: z.number(), note: z.string() }).optional(),
});

export const Audit = z.object({
  version: z.literal(1),
  rubricate: z.string(),
  graded_at: z.string(),
  title: z.string().optional(),
  hashes: z.object({ rubric: z.string(), index: z.string().optional(), submission: z.string().optional() }),
  model: z.object({
    provider: z.string(),
    name: z.string(),
    base_url: z.string().optional(),
    params: z.record(z.string(), z.unknown()),
    votes: z.number(),
    max_attempts: z.number(),
  }),
  score: z.number(),
  max_score: z.number(),
  review: z.array(z.object({ id: z.string(), reason: z.string() })),
  lateness: z.object({ days: z.number(), share: z.number(), waived: z.string().optional() }).optional(),
  notes: z.array(z.string()),
  findings: z.array(Finding.and(AuditedItem)),
  summary: Finding.optional(),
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

export function auditOf(assignment: Assignment, grading: Grading, grade: Grade, model: Chat['identity']): Audit {
  const blocks: Audit['blocks'] = {};
  const nameOf = (text: string) => {
    const name = sha256(text).slice(0, 12);
    blocks[name] = text;
    return name;
  };
  const attempts = grading.exchanges.flatMap((exchange) => (exchange.reused ? [] : exchange.attempts));
  const spent = (side: 'input' | 'output') => attempts.reduce((sum, attempt) => sum + attempt.tokens[side], 0);
  const tokens = { input: spent('input'), output: spent('output') };
  const { price, votes, max_attempts } = assignment.model;

  return {
    version: 1,
    rubricate: VERSION,
    graded_at: new Date().toISOString(),
    title: assignment.title,
    hashes: { rubric: assignment.hash, ...grading.hashes },
    model: {
      provider: model.provider,
      name: model.name,
      base_url: model.baseUrl,
      params: model.params,
      votes,
      max_attempts,
    },
    score: grade.score,
    max_score: grade.max,
    review: scoredItems(grade).flatMap(({ finding: { id, review }, ruling }) =>
      ruling ? [] : [...(review ? [{ id, reason: review }] : []), ...grading.flags.filter((flag) => flag.id === id)],
    ),
    lateness: grade.lateness,
    notes: grading.notes,
    findings: grade.criteria.flatMap(({ criterion, items }) =>
      items.map(({ item: { title, kind, visibility }, finding, number, score, max, ruling }) => ({
        ...finding,
        number,
        title,
        criterion: criterion.name,
        kind,
        visibility,
        score,
        max_score: max,
        override: ruling,
      })),
    ),
    summary: grading.summary,
    exchanges: grading.exchanges.map((exchange) => ({
      ...exchange,
      system: nameOf(exchange.system),
      parts: exchange.parts.map(nameOf),
    })),
    blocks,
    tokens,
    cost: price && model.provider !== 'local' ? Number(costOf(tokens, price).toFixed(9)) : null,
    seconds: grading.seconds,
  };
}

export type AuditedFinding = Audit['findings'][number];

export const isOpen = ({ state, override }: AuditedFinding): boolean => state === 'pending' && !override;
export const creditIn = (entry: AuditedFinding): number => creditOf({ finding: entry, ruling: entry.override });

/** The exchanges about one item, with their texts in place. */
export function exchangesOf({ exchanges, blocks }: Pick<Audit, 'exchanges' | 'blocks'>, id: string): Exchange[] {
  const textOf = (name: string) => blocks[name] ?? '';
  return exchanges
    .filter(({ items }) => items.includes(id))
    .map((exchange) => ({ ...exchange, system: textOf(exchange.system), parts: exchange.parts.map(textOf) }));
}
