/** What the page and the review server say to each other. */
import * as z from 'zod';
import type { ClassView } from './view.js';

const text = z.string().trim().max(10_000, 'That text is too long: 10,000 characters are the most.');
const filled = (message: string) => z.string(message).pipe(text.min(1, message));
const names = z.array(z.string()).max(100_000);
const ids = names;

const signed = {
  by: text.optional(),
  /** Random, and new for each thing that staff do. A request that is sent again with the same key adds nothing. */
  key: text.optional(),
  /** The version that was on the screen when staff acted. What anybody but this tab has changed since is not overwritten. */
  seen: z.object({ version: z.number(), tab: text }).optional(),
};
const note = filled('Give a reason in the note. Only staff see it.');
const CREDIT = 'The credit must be from 0 to 100%.';

/** A change to an item that staff want to try: new wording by its label, and students whose work becomes an example. */
const ItemEdit = z.object({
  item: z.string(),
  wording: z.record(z.string(), filled('The wording must not be empty.')),
  examples: names,
});
export type ItemEdit = z.infer<typeof ItemEdit>;

export const Requests = {
  /** What is left out stays as each student has it. So with neither `credit` nor `criteria`, it accepts what stands. */
  decide: z.object({
    names: names.min(1),
    item: z.string(),
    credit: z.number(CREDIT).min(0, CREDIT).max(1, CREDIT).optional(),
    /** Verdicts on some of a written answer's criteria, by name. */
    criteria: z.record(z.string(), z.string()).optional(),
    /** An empty one takes the earlier feedback away. */
    feedback: text.optional(),
    note: note.optional(),
    ...signed,
  }),
  adjust: z.object({
    name: z.string(),
    adjust: z.number('Give the points as a number, such as -2.'),
    feedback: text.optional(),
    note,
    replaces: ids.optional(),
    ...signed,
  }),
  comment: z.object({
    name: z.string(),
    file: z.string(),
    line: z.int().min(1),
    feedback: filled('The comment is empty.'),
    replaces: ids.optional(),
    ...signed,
  }),
  /** Takes back the decisions with those ids, or those that were made at that time. What they replaced stands again. */
  undo: z.object({ names, ids: ids.optional(), at: z.string().optional(), ...signed }),
  sample: z.object({ size: z.int().min(1) }),
  example: z.object({ name: z.string(), item: z.string() }),
  /** On the mistake that this student makes. `was` is the note that the page showed, and an empty `say` takes it out. */
  note: z.object({ name: z.string(), item: z.string(), was: text, say: text }),
  wording: z.object({ item: z.string() }),
  similar: z.object({ item: z.string() }),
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
  /** Lines of overrides.yaml that have no effect, such as those for a submission that the class does not have. */
  warnings?: string[];
  /** The default for `by`. */
  user: string;
}

/** The body of a 409: somebody else got there first, and nothing was saved. No sentence in it names a student. */
export interface Refusal {
  message: string;
  changes: { name: string; item?: string; now: string }[];
  update: Update;
}

export interface Saved {
  /** For `undo`. There are none where everything already stood as it was asked for. */
  ids: string[];
  at: string;
  /** What else staff should know, such as a total above the maximum. */
  warning?: string;
}

export interface Agreement {
  agreed: number;
  of: number;
}

export interface Replies {
  decide: Saved;
  adjust: Saved;
  comment: Saved;
  undo: Saved;
  sample: object;
  example: { file: string };
  note: object;
  wording: {
    wording: Record<string, string>;
    /** The students whose work is an example already. */
    examples: string[];
    /** Why the model cannot be asked, if it cannot. */
    obstacle?: string;
  };
  /** Each answer is named by its cells' `identical`. */
  similar: { groups: string[][] };
  estimate: { requests: number; tokens: number; cost?: number };
  ask: {
    flips: { name: string; from?: number; to: number; decided?: number; reason: string }[];
    /** With staff's own decisions, leaving out the examples. Both are on the same students. */
    before: Agreement;
    after: Agreement;
    /** In a sentence: better, worse, or too few decisions to tell. */
    conclusion?: string;
    failed: number;
    failure?: string;
    /** Why the change cannot be kept yet, if it cannot. */
    obstacle?: string;
  };
  keep: object;
}
