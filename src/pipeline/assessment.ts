/** One submission while it is being assessed: what the phases are given, and the record that they fill. */

import { type Assignment, type Item, isForStaff, itemsOf } from '../assignment/assignment.js';
import type { Deadline } from '../core/deadline.js';
import type { Exchange } from '../core/exchange.js';
import { isDocument } from '../core/files.js';
import { type Finding, skipped } from '../core/finding.js';
import { VERSION } from '../core/installation.js';
import type { History, SubmissionRecord } from '../core/record.js';
import { listOf } from '../core/text.js';
import { decodeText } from '../documents/decode.js';
import type { Judge } from '../judge/judge.js';
import type { Chat } from '../model/chat.js';
import { settledItems } from '../policy/finalize.js';
import { findingsOf } from '../policy/findings.js';
import { unmetRequirement } from '../policy/requires.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Person } from '../submission/identity.js';
import type { Retriever } from '../textbook/retriever.js';
import type { Intake } from './intake.js';
import { answersIn, type Prior, reusable, type Wanted, type Work } from './reuse.js';

export interface Submission {
  /** A folder, a zip or a file, or else a record with its own copy of the work. */
  source: string | SubmissionRecord;
  /** Whose names must not reach a model. */
  people: readonly Person[];
  history: History;
}

/** Built once, at the top. */
export interface Services {
  sandbox: Sandbox;
  chat: Chat;
  /** Called only where the assignment has a textbook. */
  retriever(): Promise<Retriever>;
  deadline: Deadline;
  /** Staff will read the work, so a PDF's or a Word file's text goes into the record's sources too. */
  keepsDocuments?: boolean;
  /** Failed cases are run again under gdb, where it is installed. */
  usesDebugger?: boolean;
  /** Hears of each new finding. */
  onProgress?(soFar: SubmissionRecord): void;
}

export function emptyRecord(assignment: Assignment, { identity }: Pick<Chat, 'identity'>): SubmissionRecord {
  const { provider, name, baseUrl, params } = identity;
  const { votes, max_attempts } = assignment.model;
  return {
    release: VERSION,
    assessedAt: new Date().toISOString(),
    hashes: { rubric: assignment.hash },
    partialHashes: [],
    model: { provider, name, base_url: baseUrl, params, votes, max_attempts },
    findings: new Map(),
    sources: new Map(),
    builds: [],
    proposals: [],
    repairs: [],
    causes: [],
    notices: [],
    flags: [],
    exchanges: [],
    seconds: { measuring: 0, asking: 0 },
  };
}

export class Assessment {
  readonly record: SubmissionRecord;
  /** The items that staff or the cap have decided. */
  readonly settled: ReadonlySet<string>;

  constructor(
    readonly assignment: Assignment,
    readonly submission: Submission,
    readonly intake: Intake,
    readonly services: Services,
    readonly prior: Prior,
    /** The items to assess. */
    readonly items: readonly Item[],
  ) {
    // Staff need no file in particular, so none is missing for them.
    const selected = items.flatMap((item) => (isForStaff(item) ? [] : { id: item.id, ...intake.selectionFor(item) }));
    const files = [...intake.selections.values()].flatMap((selection) => [...selection.files]);
    const notices = selected.flatMap((each) => [...each.problems, ...each.notices]);
    this.record = {
      ...emptyRecord(assignment, services.chat),
      ...intake.identity,
      sources: new Map(files.flatMap(([path, content]) => (isDocument(path) ? [] : [[path, decodeText(content)]]))),
      notices: [...new Map(notices.map((notice) => [JSON.stringify(notice), notice])).values()],
      flags: selected.flatMap(({ id, problems }) =>
        problems.flatMap((problem) =>
          problem.kind === 'ambiguous-file'
            ? { id, reason: `${listOf(problem.paths)} differ, and each could be ${problem.name}, so none was used.` }
            : [],
        ),
      ),
    };
    this.settled = settledItems(assignment, this.record, submission.history);
    for (const { id, files, problems } of selected)
      if (files.size === 0) this.add({ ...skipped(...problems), id, key: '' });
  }

  readonly add = (finding: Finding): void => {
    const item = this.items.find(({ id }) => id === finding.id) as Item;
    const files = [...this.intake.selectionFor(item).files.keys()];
    this.record.findings.set(item.id, { ...finding, files, definition: this.assignment.definitions.get(item.id) });
    this.services.onProgress?.(this.record);
  };

  /** The questions of a batch each remember the same exchange. */
  private readonly note = (exchange: Exchange): void => {
    if (!this.record.exchanges.includes(exchange)) this.record.exchanges.push(exchange);
  };

  /** Earlier work that need not be done again. What the model was asked and proposed about it comes with it. */
  reuse<Each extends Work>(workIn: (record: SubmissionRecord) => Each[], wanted: Wanted): Each | undefined {
    const work = reusable(this.prior, this.record, workIn, wanted);
    const { exchanges = [], proposals = [] } = (work && this.prior.record) || {};
    this.record.proposals = [...new Set([...this.record.proposals, ...proposals.filter(({ id }) => id === wanted.id)])];
    for (const exchange of exchanges) if (exchange.items.includes(wanted.id)) this.note(exchange);
    return work;
  }

  /** Its files are there, and what it requires is met. */
  isReady(item: Item): boolean {
    const unmet = unmetRequirement(itemsOf(this.assignment), item, findingsOf(this.assignment, this.record));
    return !unmet && this.intake.selectionFor(item).files.size > 0;
  }

  /** Asks the model, unless the answer is stored, and notes each exchange in the record. */
  get asker(): Omit<Judge, 'votes'> {
    const { chat, deadline } = this.services;
    const maxAttempts = this.assignment.model.max_attempts;
    return { chat, deadline, store: answersIn(this.prior), maxAttempts, onExchange: this.note };
  }

  /** The rubric may leave every question for the model until after the due date. */
  get mayAsk(): boolean {
    return this.assignment.model.when !== 'after_due' || Date.now() >= (this.submission.history.due ?? 0);
  }
}
