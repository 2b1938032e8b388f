/** A rubric with its files read and its defaults filled in: all that grading needs. */
import { basename } from 'node:path';
import type { Files } from '../core/files.js';
import type { Level, loadItemBase } from './fields.js';
import type { KINDS } from './kinds/index.js';
import type { Mistake } from './mistakes.js';
import type { Override } from './overrides.js';
import type { Program } from './program.js';
import type { Rubric } from './schema.js';
import type { Needs, Traits } from './traits.js';

export type { Example, Level } from './fields.js';
export type { Checker, Comparison, IoCase } from './kinds/io.js';
export type { Workload } from './kinds/memory.js';
export type { Construct } from './kinds/rule.js';
export type { AnswerCriterion, WrittenTask } from './kinds/text.js';
export type { Suite } from './kinds/unit.js';
export type { Program };

export type ItemBase = ReturnType<typeof loadItemBase>;
export type Visibility = ItemBase['visibility'];

export type Kind = keyof typeof KINDS;
export type ItemDetails = { [Each in Kind]: ReturnType<(typeof KINDS)[Each]['load']> };
type KindWith<Trait> = { [Each in Kind]: (typeof KINDS)[Each]['traits'] extends Trait ? Each : never }[Kind];
export type MeasuredKind = KindWith<{ gradedBy: 'runs' }>;
export type JudgedItem = Item<KindWith<{ gradedBy: 'model' }>>;
export type ItemWithCases = Item<KindWith<{ subject: 'cases' }>>;

/** For each item that the cases come from, in order. They can change without another run. Without any, each weighs 1. */
export type CaseWeights = [item: string, weights?: number[]][];

/** Of an item that comes from a shared file. Review needs it to change the item for one assignment. */
export interface Shared {
  /** From the rubric's folder. */
  file: string;
  criterion: string;
  /** Its keys as they were written, with paths from the rubric's folder. */
  written: Readonly<Record<string, unknown>>;
}

interface Declared extends Traits {
  program: Program;
  /** What it takes from the upload: its program, unless it names a file of answers. */
  reads: (string | Program)[];
  needs: Needs;
  caseWeights?: CaseWeights;
  /** Where a model or a person picks a verdict: what is asked, in a paragraph for each part, and the verdicts. */
  asks?: string[];
  levels?: Level[];
  shared?: Shared;
}

export type Item<Some extends Kind = Kind> = {
  [Each in Some]: ItemBase & { kind: Each } & Declared & ItemDetails[Each];
}[Some];

export interface Criterion {
  name: string;
  points: number;
  type: 'normal' | 'bonus' | 'penalty';
  items: Item[];
}

export interface Assignment
  extends Pick<Rubric, 'title' | 'outcomes' | 'packages' | 'policy' | 'repair' | 'textbook' | 'model' | 'feedback'> {
  /** Of the rubric's own statement, where anything reads it. */
  statementText?: string;
  rubricPath: string;
  /** The rubric as one file, with all that it takes from `sharedFiles`. */
  rubricText: string;
  sharedFiles: string[];
  folder: string;
  /** Where the textbook's sources start from: the folder of the file that names them. */
  textbookFolder: string;
  /** Of the rubric and every file that it names. */
  hash: string;
  criteria: Criterion[];
  /** By item: a hash of what it tests or asks, which stays the same when only its worth changes. */
  definitions: ReadonlyMap<string, string>;
  /** Each path in the rubric that grading reads, as written, with the file or folder that it means. */
  sources: ReadonlyMap<string, Source>;
  overrides: Override[];
  /** Staff's notes on the items, in the rubric's order. */
  mistakes: Mistake[];
  solutionPath?: string;
  /** The solution's C files. A zip holds them only where an item shows them to the model. */
  solution: Files<string>;
  /** The code that was handed out. */
  starter: Files<string>;
  /** All that was handed out, with a Makefile or a file of answers. */
  handedOut: Files<Buffer>;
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
export const isTraced = (item: Item): boolean => item.hasTraces === true && isVisible(item);
export const isJudged = (item: Item): item is JudgedItem => item.gradedBy === 'model';
export const isMeasured = (item: Item): item is Item<MeasuredKind> => item.gradedBy === 'runs';
export const isForStaff = (item: Item): boolean => item.gradedBy === 'staff';
export const hasCases = (item: Item): item is ItemWithCases => item.subject === 'cases';
/** A model judges either code or a written answer. */
export const isWritten = (item: Item): item is Item<'text'> => item.kind === 'text';

export const isStudentTest = ({ studentTests }: Program, path: string): boolean =>
  studentTests.some((name) => basename(name) === basename(path));

/** None, where only written answers are graded. */
export function programsOf(assignment: Pick<Assignment, 'criteria'>): Program[] {
  const wanted = itemsOf(assignment).flatMap((item) => (isForStaff(item) ? [] : item.reads));
  return [...new Set(wanted.filter((each) => typeof each !== 'string'))];
}

/** The checks whose results the model is told with an item. Hidden ones are not, so that it has nothing of theirs to give away. */
export function checksShownWith(assignment: Pick<Assignment, 'criteria'>, item: JudgedItem): Item<MeasuredKind>[] {
  if (isWritten(item) || !item.showTests) return [];
  return itemsOf(assignment)
    .filter(isMeasured)
    .filter((check) => isVisible(check) && check.program === item.program && check.subject !== 'build');
}
