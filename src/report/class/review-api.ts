/** What the page and the review server say to each other. */
import * as z from 'zod';
import type { ClassView } from './view.js';

const text = z.string().trim().max(10_000);
const names = z.array(z.string()).max(100_000);
const signed = { note: text.min(1), feedback: text.optional(), by: text.optional() };

/** A change to an item that staff want to try: new wording by its label, and students whose work becomes an example. */
const ItemEdit = z.object({ item: z.string(), wording: z.record(z.string(), text.min(1)), examples: names });
export type ItemEdit = z.infer<typeof ItemEdit>;

export const Requests = {
  decide: z.object({ names: names.min(1), item: z.string(), credit: z.number().min(0).max(1), ...signed }),
  adjust: z.object({ name: z.string(), adjust: z.number(), ...signed }),
  /** Takes back the decisions that were made at that time. */
  undo: z.object({ names, at: z.string() }),
  sample: z.object({ size: z.int().min(1) }),
  example: z.object({ name: z.string(), item: z.string() }),
  wording: z.object({ item: z.string() }),
  estimate: ItemEdit,
  ask: ItemEdit,
  keep: ItemEdit,
};
export type Request<Action extends keyof typeof Requests> = z.infer<(typeof Requests)[Action]>;

/** All of the class, or only the students who have changed since the version that the page has. */
export interface Update {
  version: number;
  whole?: ClassView;
  students?: ClassView['students'];
  sample?: ClassView['sample'];
  /** Why the rubric or overrides.yaml cannot be read just now. */
  problem?: string;
  /** The default for `by`. */
  user: string;
}

export interface Agreement {
  agreed: number;
  of: number;
}

export interface Replies {
  decide: { at: string };
  adjust: { at: string };
  undo: object;
  sample: object;
  example: { file: string };
  wording: {
    wording: Record<string, string>;
    /** The students whose work is an example already. */
    examples: string[];
    /** Why the model cannot be asked, if it cannot. */
    obstacle?: string;
  };
  estimate: { requests: number; tokens: number; cost?: number };
  ask: {
    flips: { name: string; from?: number; to: number; decided?: number; reason: string }[];
    /** With staff's own decisions, leaving out the examples. */
    before: Agreement;
    after: Agreement;
    failed: number;
    failure?: string;
  };
  keep: object;
}
