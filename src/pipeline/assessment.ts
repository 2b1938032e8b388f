/** One submission while it is being assessed: what the phases are given, and the record that they fill. */

import { type Assignment, type Item, isJudged, itemsOf } from '../assignment/assignment.js';
import type { Deadline } from '../core/deadline.js';
import { isDocument } from '../core/files.js';
import { type Finding, skipped } from '../core/finding.js';
import { VERSION } from '../core/installation.js';
import { type History, isSameWork, type SubmissionRecord, workOf } from '../core/record.js';
import { decodeText } from '../documents/decode.js';
import type { AnswerStore, Judge } from '../judge/judge.js';
import type { Chat } from '../model/chat.js';
import { settledItems } from '../policy/finalize.js';
import { findingsOf, isUpToDate } from '../policy/findings.js';
import { unmetRequirement } from '../policy/requires.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Person } from '../submission/identity.js';
import type { Retriever } from '../textbook/retriever.js';
import { storeFrom } from './answers.js';
import type { Intake } from './intake.js';

export interface Submission {
  /** A folder, a zip or a file. */
  path: string;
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
  /** Hears of each new finding. */
  onProgress?(soFar: SubmissionRecord): void;
}

/** Earlier work. Whatever it comes from, a finding is reused only where its key matches. */
export interface Prior {
  records: readonly SubmissionRecord[];
  answers: readonly AnswerStore[];
  /** Staff have been through the records, so their verdicts on this work stand, whichever model gave them. */
  isReviewed?: boolean;
}

export const NO_PRIOR: Prior = { records: [], answers: [] };

export function emptyRecord(assignment: Assignment, { identity }: Pick<Chat, 'identity'>): SubmissionRecord {
  const { provider, name, baseUrl, params } = identity;
  const { votes, max_attempts } = assignment.model;
  return {
    release: VERSION,
    assessedAt: new Date().toISOString(),
    hashes: { rubric: assignment.hash },
    formerHashes: [],
    model: { provider, name, base_url: baseUrl, params, votes, max_attempts },
    findings: new Map(),
    sources: new Map(),
    notes: [],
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
  ) {
    // Staff need no file in particular, so none is missing for them.
    const items = itemsOf(assignment).filter(({ kind }) => kind !== 'staff');
    const files = intake.selections.flatMap((selection) => [...selection.files]);
    this.record = {
      ...emptyRecord(assignment, services.chat),
      ...intake.identity,
      sources: new Map(files.flatMap(([path, content]) => (isDocument(path) ? [] : [[path, decodeText(content)]]))),
      notes: [...new Set(items.map(intake.selectionFor).flatMap(({ problems, notes }) => [...problems, ...notes]))],
      flags: items.flatMap((item) => {
        const { isAmbiguous, problems } = intake.selectionFor(item);
        return isAmbiguous ? { id: item.id, reason: problems.join(' ') } : [];
      }),
    };
    this.settled = settledItems(assignment, this.record, submission.history);
    for (const item of items) {
      const { files, problems } = intake.selectionFor(item);
      if (files.size === 0) this.add({ ...skipped(problems.join(' ')), id: item.id, key: '' });
    }
  }

  readonly add = (finding: Finding): void => {
    this.record.findings.set(finding.id, { ...finding, definition: this.assignment.definitions.get(finding.id) });
    this.services.onProgress?.(this.record);
  };

  /** Its files are there, and what it requires is met. */
  isReady(item: Item): boolean {
    const unmet = unmetRequirement(itemsOf(this.assignment), item, findingsOf(this.assignment, this.record));
    return !unmet && this.intake.selectionFor(item).files.size > 0;
  }

  /** Asks the model, unless the answer is stored, and notes each exchange in the record. */
  get asker(): Omit<Judge, 'votes'> {
    const { chat, deadline } = this.services;
    const onExchange: Judge['onExchange'] = (exchange) => this.record.exchanges.push(exchange);
    return {
      chat,
      deadline,
      store: storeFrom(this.prior),
      maxAttempts: this.assignment.model.max_attempts,
      onExchange,
    };
  }

  /** The rubric may leave every question for the model until after the due date. */
  get mayAsk(): boolean {
    return this.assignment.model.when !== 'after_due' || Date.now() >= (this.submission.history.due ?? 0);
  }

  /** Takes over the conversations that an earlier record had about something that is reused. */
  keepExchanges(earlier: SubmissionRecord | undefined, id: string): void {
    this.record.exchanges.push(...(earlier?.exchanges.filter(({ items }) => items[0] === id) ?? []));
  }

  /** The earlier record of this very work. */
  get earlier(): SubmissionRecord | undefined {
    return this.prior.records.find((earlier) => isSameWork(workOf(earlier) ?? '-', this.record));
  }

  /** Takes over the earlier verdicts on these items, whatever their keys, unless the items have changed. */
  keepEarlier(ids: ReadonlySet<string>): void {
    for (const { id } of itemsOf(this.assignment).filter(isJudged)) {
      const finding = this.earlier?.findings.get(id);
      const isUsable = finding?.state === 'graded' && isUpToDate(this.assignment, finding);
      if (!isUsable || !ids.has(id) || this.record.findings.has(id)) continue;
      this.add(finding);
      this.keepExchanges(this.earlier, id);
    }
  }
}
