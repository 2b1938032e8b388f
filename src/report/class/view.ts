/** What the class's page is given. The browser's code reads this file too, so it imports nothing of Node's. */
import type { CriterionResult, Judgment } from '../../core/finding.js';
import type { LineEdit } from '../../core/repair.js';
import type { Person } from '../../submission/identity.js';
import type { MistakesView } from './mistakes-view.js';

export interface LevelView {
  name: string;
  credit: number;
  when?: string;
}

export interface ItemView {
  id: string;
  number: string;
  title: string;
  criterion: string;
  /** Where the course shares it. A change from the page is written to this assignment's rubric only. */
  sharedFile?: string;
  /** What is at stake, for a bonus or a penalty too. */
  worth: number;
  /** Its share of the maximum, which is 0 for those. */
  max: number;
  gradedBy: 'runs' | 'model' | 'staff';
  /** What is asked, in a paragraph for each part. */
  asks: string[];
  /** Of a written answer. */
  criteria: { name: string; ask: string; levels?: LevelView[] }[];
  reference?: string;
  /** What staff can choose from, the best first. */
  levels: LevelView[];
  /** The passages that were cited most often to students who fell short. */
  reading: string[];
}

/** One student on one item. */
export interface Cell {
  score: number;
  /** Absent while it is pending, or hidden for the blind sample. */
  credit?: number;
  state: 'graded' | 'skipped' | 'pending' | 'blind';
  /** The credit of the model's verdict, whatever staff made of it. */
  judged?: number;
  isDecided?: boolean;
  /** Staff's decision differs from what was found. */
  isOverridden?: boolean;
  /** Several decisions stand, and disagree. `flags` says how, and deciding again settles it. */
  hasConflict?: boolean;
  /** Of a written answer: the verdict that counts on each criterion, by its name. */
  criteria?: Record<string, string>;
  /** What staff wrote to the student. */
  comment?: string;
  /** Why staff should look. */
  flags?: string[];
  /** Lesser reasons for doubt. */
  doubts?: string[];
  /** The queue is in falling order of this. */
  priority: number;
  /** The same for students whose work on this item is identical. */
  identical: string;
}

export interface StudentView {
  name: string;
  people: Person[];
  score: number;
  earlier?: number;
  change?: number;
  isProvisional: boolean;
  /** Staff have changed the score. */
  isOverridden: boolean;
  /** About the whole submission. */
  flags: string[];
  /** The kind of mistake that a small repair fixed. */
  slip?: string;
  /** An adjustment may have been made twice. `flags` says how. */
  hasTotalConflict?: boolean;
  /** What staff wrote at lines of the code. */
  comments?: string[];
  /** A blind sample hides a verdict, so `score` leaves that item out, and there is no `change`. */
  isBlind?: boolean;
  /** In the order of the items. */
  cells: Cell[];
}

export interface BlindSampleView {
  size: number;
  /** The verdicts that the sample was drawn from. */
  population: number;
  /** Those still to grade. */
  open: { name: string; item: string }[];
  /** The whole sample, for as long as any of it is open. */
  hidden?: { name: string; item: string }[];
  /** How many samples came before it. */
  earlier: number;
  isOutOfDate: boolean;
  /** Once the whole sample is graded. */
  result?: {
    differences: number;
    /** The share of the other verdicts that may differ. */
    bound: number;
    items: { id: string; sampled: number; differences: number; others: number; bound: number; fallsShort: boolean }[];
  };
}

export interface ClassView {
  title: string;
  max: number;
  models: string[];
  cost: number | null;
  tokens: number;
  /** For a submission. */
  seconds: number;
  items: ItemView[];
  students: StudentView[];
  mistakes: MistakesView;
  sample?: BlindSampleView;
}

export interface DecisionView {
  id: string;
  item?: string;
  credit?: number;
  criteria?: Record<string, string>;
  /** Of a comment at a line, whose text is `feedback`. */
  file?: string;
  line?: number;
  adjust?: number;
  waive_late?: boolean;
  note: string;
  feedback?: string;
  by?: string;
  at?: string;
  /** One that is `outweighed` stands, but another that it conflicts with counts in its place. */
  status: 'counts' | 'outweighed' | 'replaced' | 'undone' | 'lapsed';
  /** The ids of all the decisions in its conflict, its own included. */
  conflict?: string[];
}

export interface SourceView {
  path: string;
  text: string;
  /** With names masked, where it has any. */
  masked?: { path: string; text: string };
}

export interface Span {
  file: string;
  line: number;
  lastLine: number;
}

export interface OriginalView {
  path: string;
  maskedPath: string;
  /** From the submission's folder in the run. */
  copy?: string;
  /** The source that holds its text. */
  source?: string;
}

/** Where an answer is in its original. */
export interface Place {
  file: string;
  /** Of a PDF. */
  pages: number[];
  /** Words at its start, the surest first. */
  landmarks: string[];
}

/** Words that a verdict rests on, and the lines among which they stand. */
export type Quote = Span & { words: string };

export interface ItemDetail extends Partial<Pick<Judgment, 'verdict' | 'reason' | 'sure' | 'votes'>> {
  /** The paths of the sources that it is about. */
  files: string[];
  /** Where the answer to a written question stands. */
  section?: Span;
  /** The paths of the originals that it is about. */
  originals: string[];
  place?: Place;
  criteria: CriterionResult[];
  quotes: Quote[];
  evidence: Span[];
  flagged: Span[];
  /** What the autograder wrote for the student. */
  feedback: string;
  advice: string;
  passages: string[];
  prompt: string;
  replies: string[];
}

export interface Detail {
  notes: string[];
  sources: SourceView[];
  originals: OriginalView[];
  /** The run was made without them, and staff may need them. */
  lacksOriginals: boolean;
  items: Record<string, ItemDetail>;
  /** The latest first. */
  decisions: DecisionView[];
  /** What the autograder tells the student at lines of the code. Staff's comments are among the decisions. */
  comments: { file: string; line: number; label: string; text: string; items: string[] }[];
  repair?: LineEdit[];
  maskedRepair?: LineEdit[];
}
