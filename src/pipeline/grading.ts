import type { Deadline } from '../core/deadline.js';
import type { Exchange } from '../core/exchange.js';
import type { Finding } from '../core/finding.js';
import type { Memory } from '../judge/judge.js';
import type { Chat } from '../model/chat.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Person } from '../submission/identity.js';
import type { Retriever } from '../textbook/retriever.js';

export interface Submission {
  /** A folder, a zip or a file. */
  path: string;
  /** Whose names must not reach a model. */
  people: readonly Person[];
  isBeforeDue: boolean;
}

/** Built once, at the top. */
export interface Services {
  sandbox: Sandbox;
  chat: Chat;
  /** Called only where the assignment has a textbook. */
  retriever(): Promise<Retriever>;
  memory: Memory;
  deadline: Deadline;
  /** Findings from an earlier run. A graded one whose key still matches is not measured again. */
  earlier?: readonly Finding[];
  /** What staff have reviewed for this very work, which then stands as it is. */
  reviewed?(submissionHash: string): Promise<readonly Finding[]>;
  /** Hears of each new finding. An item that has none yet counts as pending. */
  onProgress?(soFar: Grading): void;
}

/** All that was found out about one submission. It knows nothing of points. */
export interface Grading {
  findings: Map<string, Finding>;
  summary?: Finding;
  /** For the student: which files were used, and which were missing. */
  notes: string[];
  /** Reasons for staff to look, besides those in the findings. */
  flags: { id: string; reason: string }[];
  exchanges: Exchange[];
  /** The files that were graded, where they are text. */
  sources: Map<string, string>;
  hashes: { submission?: string; index?: string };
  seconds: { measuring: number; asking: number };
}

export function emptyGrading(): Grading {
  return {
    findings: new Map(),
    sources: new Map(),
    notes: [],
    flags: [],
    exchanges: [],
    hashes: {},
    seconds: { measuring: 0, asking: 0 },
  };
}
