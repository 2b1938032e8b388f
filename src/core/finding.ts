/** What is found out about one item. Each file format that holds findings has a version of its own. */
import * as z from 'zod';
import { Measurement } from './measurement.js';
import { Notice, UNREAD } from './notice.js';

/** A piece of feedback. Both kinds are plain text; a listing keeps its spacing. */
export const Block = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('prose'), text: z.string() }),
  z.object({ kind: z.literal('listing'), label: z.string(), text: z.string() }),
]);
export type Block = z.infer<typeof Block>;

export const prose = (text: string): Block => ({ kind: 'prose', text });
export const listing = (label: string, text: string): Block => ({ kind: 'listing', label, text });

const Evidence = z.object({ file: z.string(), line: z.number(), lastLine: z.number(), quote: z.string() });
export type Evidence = z.infer<typeof Evidence>;

const CriterionResult = z.object({
  name: z.string(),
  pass: z.boolean(),
  message: z.string(),
  quote: z.string().optional(),
  /** Where the criterion has levels. */
  verdict: z.string().optional(),
});
export type CriterionResult = z.infer<typeof CriterionResult>;

export const Judgment = z.object({
  verdict: z.string(),
  /** For staff. */
  reason: z.string(),
  /** For the student; empty where feedback is off. */
  advice: z.string(),
  evidence: z.array(Evidence),
  /** The retrieved passages that the model relied on. */
  passages: z.array(z.object({ id: z.string(), citation: z.string() })),
  /** Each vote's verdict, where there were several. */
  votes: z.array(z.string()).optional(),
  /** How sure the model says it is, from 0 to 1. It only orders the queue for review. */
  sure: z.number().optional(),
  /** Of a written answer. */
  answer: z.object({ pass: z.boolean(), score: z.number(), criteria: z.array(CriterionResult) }).optional(),
});
export type Judgment = z.infer<typeof Judgment>;

export const LeaderboardEntry = z.object({
  name: z.string(),
  value: z.union([z.number(), z.string()]),
  order: z.enum(['asc', 'desc']).optional(),
});

/** The faults that a textbook may explain. */
export const FaultKind = z.enum([
  'uninitialised',
  'leak',
  'out-of-bounds',
  'null-pointer',
  'use-after-free',
  'bad-free',
  'format',
  'overflow',
  'division-by-zero',
  'missing-return',
  'undeclared',
]);
export type FaultKind = z.infer<typeof FaultKind>;

/** What was taken as a written answer. */
const Taken = z.object({
  firstWords: z.string(),
  /** Offsets in the file's text, as a record's sources hold it. An answer in parts has several. */
  spans: z.array(z.object({ start: z.number(), end: z.number() })),
  /** Of a PDF, by position from 1. */
  pages: z.array(z.number()),
  unread: z.array(z.enum(UNREAD)),
});
export type Taken = z.infer<typeof Taken>;

const reported = {
  taken: Taken.optional(),
  notices: z.array(Notice).optional(),
  /** Why staff should look. Never shown to the student. */
  review: z.string().optional(),
};

/** The student's lines that a verdict rests on. */
const QuotedLines = z.object({ file: z.string(), lines: z.array(z.tuple([z.number(), z.string()])) });

const Graded = z.object({
  ...reported,
  state: z.literal('graded'),
  fraction: z.number().min(0).max(1),
  measured: Measurement.optional(),
  /** Each case's credit, in order, so that their weights can change without another run. */
  cases: z.array(z.number()).optional(),
  /** The topics of the faults that were measured. */
  faults: z.array(FaultKind).optional(),
  judgment: Judgment.optional(),
  quoted: z.array(QuotedLines).optional(),
  /** The textbook's passages on what a run found. */
  reading: z.array(z.string()).optional(),
  /** Of a probe: the smallest input on which the program and the solution differ, in Latin-1. */
  counterexample: z.string().optional(),
  leaderboard: z.array(LeaderboardEntry).optional(),
});
export type Graded = z.infer<typeof Graded>;

const Ungraded = z.object({
  ...reported,
  state: z.enum(['skipped', 'pending']),
  /** The record has no finding on the item, or has one from before the item changed. */
  stale: z.enum(['missing', 'changed']).optional(),
});
export type Outcome = Graded | z.infer<typeof Ungraded>;

const identity = {
  id: z.string(),
  /** A hash of all that the outcome depended on. */
  key: z.string(),
  /** The hash of the item's definition at the time. */
  definition: z.string().optional(),
  /** Those that it read, by their names in the record's sources. */
  files: z.array(z.string()).optional(),
};
export const Finding = z.discriminatedUnion('state', [Graded.extend(identity), Ungraded.extend(identity)]);
export type Finding = z.infer<typeof Finding>;

export const skipped = (...notices: Notice[]): Outcome => ({ state: 'skipped', notices });

/** Without a notice to say what it waits for, the cause is on our side. */
export const pending = (review: string, ...notices: Notice[]): Outcome => ({ state: 'pending', review, notices });

export const judgmentIn = (finding?: Outcome): Judgment | undefined =>
  finding?.state === 'graded' ? finding.judgment : undefined;
