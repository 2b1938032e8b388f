/** A piece of feedback. Both kinds are plain text; a listing keeps its spacing. */
export type Block = { kind: 'prose'; text: string } | { kind: 'listing'; label: string; text: string };

export const prose = (text: string): Block => ({ kind: 'prose', text });
export const listing = (label: string, text: string): Block => ({ kind: 'listing', label, text });

export interface Evidence {
  file: string;
  line: number;
  lastLine: number;
  quote: string;
}

export interface CriterionResult {
  name: string;
  pass: boolean;
  message: string;
  quote?: string;
  /** Where the criterion has levels. */
  verdict?: string;
}

export interface Judgment {
  verdict: string;
  /** For staff. */
  reason: string;
  /** For the student; empty where feedback is off. */
  advice: string;
  evidence: Evidence[];
  /** The retrieved passages that the model relied on. */
  passages: { id: string; citation: string }[];
  /** Each vote's verdict, where there were several. */
  votes?: string[];
  /** Of a written answer. */
  answer?: { pass: boolean; score: number; criteria: CriterionResult[] };
}

interface Reported {
  feedback: Block[];
  /** Why staff should look. Never shown to the student. */
  review?: string;
}

export interface Graded extends Reported {
  state: 'graded';
  /** From 0 to 1. */
  fraction: number;
  /** What a model is told of a measured item: short, and without excerpts of source. */
  facts?: string;
  judgment?: Judgment;
}

export type Outcome = Graded | (Reported & { state: 'skipped' | 'pending' });

/** An item's outcome, with a hash of all that it depended on. */
export type Finding = Outcome & { id: string; key: string };

export function skipped(reason: string): Outcome {
  return { state: 'skipped', feedback: [prose(reason)] };
}

export function pending(review: string): Outcome {
  return { state: 'pending', feedback: [], review };
}
