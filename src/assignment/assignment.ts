/** A rubric with its files read and its defaults filled in: all that grading needs. */
import type { Files } from '../core/files.js';
import type { Limits } from '../core/limits.js';
import type { Rubric, SpecOf } from './schema.js';

/** One program of the upload. Criteria without `files` or `build` of their own share one. */
export interface Program {
  /** Names, which are required, and globs, which are not. */
  files: string[];
  flags: string[];
  libs: string[];
  provided: Files<Buffer>;
  make?: { target?: string; program: string };
  /** Some item runs it as a whole. */
  needsMain: boolean;
}

export interface Comparison {
  mode: 'exact' | 'lines' | 'tokens' | 'regex';
  tolerance?: { abs: number; rel: number };
  ignoreCase: boolean;
}

export interface IoCase {
  name: string;
  weight: number;
  args: string[];
  stdin: Buffer;
  inputs: Files<Buffer>;
  exit: number;
  stdout?: Buffer;
  /** Where that comes from, if it is a file. */
  stdoutFile?: string;
  stderr?: Buffer;
  outputs: Files<Buffer>;
  comparison: Comparison;
  checker?: Checker;
  show?: string;
}

export interface Checker {
  name: string;
  content: Buffer;
}

/** One file of unit tests. */
export interface Suite {
  name: string;
  source: string;
  support: Files<Buffer>;
}

/** The runs of an io or unit item, with the limits that they were written for. */
export type Workload = { limits: Limits; label: string } & ({ cases: IoCase[] } | { suites: Suite[] });

export type Visibility = SpecOf<'compile'>['visibility'];
export type Level = SpecOf<'judge'>['levels'][number];
export type Construct = SpecOf<'rule'>['forbid_constructs'][number];

export interface ItemBase {
  id: string;
  title: string;
  weight: number;
  visibility: Visibility;
  hint?: string;
  requires: { id: string; min: number }[];
}

export interface Example {
  code: string;
  verdict: string;
  why?: string;
}

export interface AnswerCriterion {
  name: string;
  ask: string;
  weight: number;
  levels?: Level[];
}

/** How a written answer is found and graded. It has either a `prompt` or a `question` with its criteria. */
export interface WrittenTask {
  section?: string | number;
  sections?: number;
  prompt?: string;
  question?: string;
  criteria: AnswerCriterion[];
  reference?: string;
  scoring: 'criteria' | 'model';
  feedback: boolean;
}

export interface ItemDetails {
  compile: { denyWarnings: boolean };
  io: { cases: IoCase[]; limits: Limits };
  unit: { suites: Suite[]; limits: Limits };
  memory: { workloads: Workload[]; tool: SpecOf<'memory'>['tool'] };
  rule: Omit<SpecOf<'rule'>, keyof ItemBase | 'kind'>;
  script: { command: string[]; support: Files<Buffer>; limits: Limits };
  judge: Pick<SpecOf<'judge'>, 'ask' | 'levels' | 'comments' | 'absence' | 'feedback'> & {
    examples: Example[];
    statement?: string;
    showSolution: boolean;
  };
  text: WrittenTask & { file: string; statement?: string };
}

export type Kind = keyof ItemDetails;
export type CodeKind = Exclude<Kind, 'text'>;
export type MeasuredKind = Exclude<CodeKind, 'judge'>;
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
  extends Pick<Rubric, 'title' | 'outcomes' | 'packages' | 'policy' | 'textbook' | 'model' | 'feedback'> {
  rubricPath: string;
  folder: string;
  /** Of the rubric and every file that it names. */
  hash: string;
  criteria: Criterion[];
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

/** A decision of staff's about one submission. */
export type Override = { submission: string; note: string } & ({ item: string; credit: number } | { waive_late: true });

export interface Source {
  path: string;
  /** By path from `path`, which is the empty string where `path` is itself a file. */
  contents: Files<Buffer>;
}

export const itemsOf = (assignment: Pick<Assignment, 'criteria'>): Item[] =>
  assignment.criteria.flatMap((criterion) => criterion.items);

export const isVisible = (item: Pick<ItemBase, 'visibility'>): boolean => item.visibility === 'visible';
export const isJudged = (item: Item): item is Item<'judge' | 'text'> => item.kind === 'judge' || item.kind === 'text';
export const isMeasured = (item: Item): item is Item<MeasuredKind> => !isJudged(item);

/** None, where only written answers are graded. */
export const programsOf = (assignment: Pick<Assignment, 'criteria'>): Program[] => [
  ...new Set(itemsOf(assignment).flatMap((item) => (item.kind === 'text' ? [] : item.program))),
];
