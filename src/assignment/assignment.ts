/** A rubric with its files read and its defaults filled in: all that grading needs. */
import type { Files } from '../core/files.js';
import type { loadItemBase } from './fields.js';
import type { KINDS } from './kinds/index.js';
import type { Override } from './overrides.js';
import type { Program } from './program.js';
import type { Rubric } from './schema.js';

export type { Level } from './fields.js';
export type { Checker, Comparison, IoCase } from './kinds/io.js';
export type { Example } from './kinds/judge.js';
export type { Workload } from './kinds/memory.js';
export type { Construct } from './kinds/rule.js';
export type { AnswerCriterion, WrittenTask } from './kinds/text.js';
export type { Suite } from './kinds/unit.js';
export type { Program };

export type ItemBase = ReturnType<typeof loadItemBase>;
export type Visibility = ItemBase['visibility'];

export type Kind = keyof typeof KINDS;
export type ItemDetails = { [Each in Kind]: ReturnType<(typeof KINDS)[Each]['load']> };
export type CodeKind = Exclude<Kind, 'text'>;
export type MeasuredKind = Exclude<CodeKind, 'judge' | 'staff'>;
export type Item<Some extends Kind = Kind> = {
  [Each in Some]: ItemBase & { kind: Each } & ItemDetails[Each] &
    (Each extends CodeKind ? { program: Program } : unknown);
}[Some];

export interface Criterion {
  name: string;
  points: number;
  type: 'normal' | 'bonus' | 'penalty';
  items: Item[];
}

export interface Assignment
  extends Pick<Rubric, 'title' | 'outcomes' | 'packages' | 'policy' | 'repair' | 'textbook' | 'model' | 'feedback'> {
  /** Where the model is asked for repairs. */
  statementText?: string;
  rubricPath: string;
  folder: string;
  /** Of the rubric and every file that it names. */
  hash: string;
  criteria: Criterion[];
  /** By item: a hash of what it tests or asks, which stays the same when only its worth changes. */
  definitions: ReadonlyMap<string, string>;
  /** Each path in the rubric that grading reads, as written, with the file or folder that it means. */
  sources: ReadonlyMap<string, Source>;
  overrides: Override[];
  solutionPath?: string;
  /** The solution's C files. A zip holds them only where an item shows them to the model. */
  solution: Files<string>;
  /** The code that was handed out. */
  starter: Files<string>;
  /** Unpacked from a zip: the index is there, and the textbook and the solution are not. */
  packed: boolean;
}

export interface Source {
  path: string;
  /** By path from `path`, which is the empty string where `path` is itself a file. */
  contents: Files<Buffer>;
}

export const itemsOf = (assignment: Pick<Assignment, 'criteria'>): Item[] =>
  assignment.criteria.flatMap((criterion) => criterion.items);

export const isVisible = (item: Pick<ItemBase, 'visibility'>): boolean => item.visibility === 'visible';
export const isJudged = (item: Item): item is Item<'judge' | 'text'> => item.kind === 'judge' || item.kind === 'text';
export const isMeasured = (item: Item): item is Item<MeasuredKind> => !isJudged(item) && item.kind !== 'staff';

/** None, where only written answers are graded. */
export const programsOf = (assignment: Pick<Assignment, 'criteria'>): Program[] => [
  ...new Set(
    itemsOf(assignment).flatMap((item) => (item.kind === 'text' || item.kind === 'staff' ? [] : item.program)),
  ),
];

/** The checks whose results the model is told with an item. Hidden ones are not, so that it has nothing of theirs to give away. */
export function checksShownWith(assignment: Pick<Assignment, 'criteria'>, item: Item): Item<MeasuredKind>[] {
  if (item.kind !== 'judge' || !item.showTests) return [];
  return itemsOf(assignment)
    .filter(isMeasured)
    .filter((check) => isVisible(check) && check.program === item.program && check.kind !== 'compile');
}
