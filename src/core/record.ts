/** What a grade is computed from: the record of a submission, and the history around it. Neither holds points. */
import * as z from 'zod';
import type { Exchange } from './exchange.js';
import type { Finding } from './finding.js';
import type { Notice } from './notice.js';
import type { Repair } from './repair.js';
import type { TracedItem } from './trace.js';

export const Flag = z.object({
  id: z.string(),
  reason: z.string(),
  at: z.object({ file: z.string(), line: z.number() }).optional(),
});
export type Flag = z.infer<typeof Flag>;

export const Hashes = z.object({
  rubric: z.string(),
  index: z.string().optional(),
  /** Of the files that the rubric picks out of the upload. */
  submission: z.string().optional(),
  /** Half of `submission`, and half of the whole upload's hash, which no change of the rubric affects. */
  work: z.string().optional(),
});

export const ModelUsed = z.object({
  provider: z.string(),
  name: z.string(),
  base_url: z.string().optional(),
  params: z.record(z.string(), z.unknown()),
  votes: z.number(),
  max_attempts: z.number(),
});

/** What the student's source shows of why a case failed. `case` is an index into the cases of the item `id`. */
export const StoredCause = z.object({
  id: z.string(),
  case: z.number(),
  kind: z.string(),
  values: z.record(z.string(), z.unknown()),
});
export type StoredCause = z.infer<typeof StoredCause>;

/** All that was found out about one submission. */
export interface SubmissionRecord {
  release: string;
  assessedAt: string;
  hashes: z.infer<typeof Hashes>;
  /** `hashes.submission` without each of its programs or answer files, which the rubric may have gained since. */
  partialHashes: string[];
  /** Such as "gcc 11.4.0", where anything was compiled. */
  compiler?: string;
  model: z.infer<typeof ModelUsed>;
  /** An item that was not assessed has none. */
  findings: Map<string, Finding>;
  /** What the compiler made of each program that the model was asked about. */
  builds: Finding[];
  /** The closing comment. */
  summary?: Finding;
  /** The repairs and inputs that the model proposed, each under the id of its item. */
  proposals: Finding[];
  /** One for each program that was searched. */
  repairs: Repair[];
  /** What the debugger saw, for each visible item that failed. */
  traced?: TracedItem[];
  causes: StoredCause[];
  /** Which files were used, and which were missing. */
  notices: Notice[];
  /** Reasons for staff to look, besides those in the findings. */
  flags: Flag[];
  exchanges: Exchange[];
  /** The files that were graded, as text. */
  sources: Map<string, string>;
  seconds: { measuring: number; asking: number };
}

/** Which submission earned a grade. Times are in milliseconds. */
export const Origin = z.object({
  name: z.string().optional(),
  work: z.string().optional(),
  submitted: z.number().optional(),
  /** For where the times are not known. */
  days_late: z.number().optional(),
});
export type Origin = z.infer<typeof Origin>;

export const KeptItem = z.object({
  id: z.string(),
  state: z.enum(['graded', 'skipped', 'pending']),
  points: z.number(),
  credit: z.number().optional(),
  /** The credit of the last verdict, where this submission got none. */
  judged: z.number().optional(),
  definition: z.string().optional(),
  /** As the student read it. */
  output: z.string(),
  output_format: z.enum(['text', 'md', 'html']),
});
export type KeptItem = z.infer<typeof KeptItem>;

/** How a submission did on the visible items and their cases, for the next one to compare with. */
export const Outcomes = z.object({
  version: z.literal(1),
  items: z.array(
    z.object({ id: z.string(), credit: z.number(), passed: z.array(z.string()), failed: z.array(z.string()) }),
  ),
});
export type Outcomes = z.infer<typeof Outcomes>;

export const History = Origin.omit({ work: true }).extend({
  /** The name under which staff reviewed it, where that is another. */
  alias: z.string().optional(),
  /** With any extension. */
  due: z.number().optional(),
  /** The times of the earlier submissions that count toward a cap. */
  attempts: z.array(z.number()).default([]),
  /** The last complete grade, which a submission past the cap keeps. */
  kept: Origin.extend({ items: z.array(KeptItem) }).optional(),
  /** Of the submission before this one. */
  previous: Outcomes.optional(),
});
export type History = z.infer<typeof History>;

export const WORK_HALF = 32;

/** What tells one piece of work from another. */
export type WorkHashes = Pick<SubmissionRecord, 'hashes' | 'partialHashes'>;

/** Work is the same if the files that are graded are the same, or if the whole upload is. `work` may be a prefix. */
export function isSameWork(work: string, { hashes, partialHashes }: WorkHashes) {
  const [graded, upload] = [work.slice(0, WORK_HALF), work.slice(WORK_HALF)];
  return (
    [hashes.submission, ...partialHashes].some((hash) => hash?.startsWith(graded)) ||
    upload === hashes.work?.slice(WORK_HALF)
  );
}

export const workOf = ({ hashes }: Pick<SubmissionRecord, 'hashes'>): string | undefined =>
  hashes.work ?? hashes.submission;
