/** Tries new wording or examples for one item on the whole class. Nothing changes until staff keep the result. */

import { join } from 'node:path';
import fs from 'fs-extra';
import PQueue from 'p-queue';
import { type Assignment, isJudged, itemsOf, type JudgedItem } from '../assignment/assignment.js';
import { assignmentFrom } from '../assignment/load.js';
import { dryRun } from '../class/estimate.js';
import { rescoreStudent } from '../class/rescore.js';
import { deadlineIn } from '../core/deadline.js';
import { UsageError } from '../core/errors.js';
import type { Exchange } from '../core/exchange.js';
import type { Finding } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import { hashOf } from '../core/hash.js';
import { decodeText } from '../documents/decode.js';
import { ANSWERS_FOLDER, storeIn } from '../pipeline/answer-cache.js';
import { assess } from '../pipeline/assess.js';
import type { Services } from '../pipeline/assessment.js';
import { recordOf } from '../report/audit.js';
import { agree, levelsOf } from '../report/class/levels.js';
import type { ItemEdit, Replies } from '../report/class/review-api.js';
import type { Row } from '../report/class/student.js';
import { changeRubric, exampleFrom, examplesOf, workAsExample } from './examples.js';
import { editItem, wordingOf } from './rubric-edit.js';
import type { Session } from './session.js';

type TrialServices = Omit<Services, 'deadline'> & { signal: AbortSignal };

export interface ModelAccess {
  /** Why the model cannot be asked, if it cannot. */
  obstacle?: string;
  withServices<Result>(assignment: Assignment, work: (services: TrialServices) => Promise<Result>): Promise<Result>;
}

interface Answer {
  finding?: Finding;
  exchanges: Exchange[];
}

const JOBS = 16;
const SECONDS_FOR_EACH = 3600;
const ESTIMATE_SAMPLE = 5;

export class RubricTrials {
  /** The last trial of each item. */
  private readonly trials = new Map<string, { edit: string; answers: Map<string, Answer> }>();

  constructor(
    private readonly session: Session,
    private readonly model: ModelAccess,
  ) {}

  async describe(id: string): Promise<Replies['wording']> {
    const item = judgedItem(this.session.assignment, id);
    const wording = Object.fromEntries([...wordingOf(item)].map(([label, { text }]) => [label, text]));
    return { wording, examples: await this.examplesAmongDecided(item), obstacle: this.model.obstacle };
  }

  async addExample(id: string, name: string): Promise<Replies['example']> {
    const { assignment } = this.session;
    const item = judgedItem(assignment, id);
    const example = exampleFrom(assignment, item, await this.session.student(name));
    await changeRubric(assignment, item, {}, [example]);
    await this.session.followExamples();
    return { file: example.file };
  }

  async estimate(edit: ItemEdit): Promise<Replies['estimate']> {
    const { assignment, item } = await this.prepare(edit);
    const { requests, tokens, cost } = await this.model.withServices(assignment, (services) =>
      dryRun({ model: assignment.model }, services.chat, this.groupsFor(item), ESTIMATE_SAMPLE, (group, chat) =>
        this.askAbout(group, assignment, item, { ...services, chat }),
      ),
    );
    return { requests, tokens: tokens.input + tokens.output, cost };
  }

  async ask(edit: ItemEdit): Promise<Replies['ask']> {
    if (this.model.obstacle) throw new UsageError(this.model.obstacle);
    const { assignment, item } = await this.prepare(edit);
    const asked = await this.model.withServices(assignment, (services) =>
      new PQueue({ concurrency: JOBS }).addAll(
        this.groupsFor(item).map((group) => () => this.askAbout(group, assignment, item, services)),
      ),
    );
    const answers = new Map(asked.flat());
    this.trials.set(item.id, { edit: hashOf([edit, this.session.assignment.hash]), answers });

    const examples = new Set(await this.examplesAmongDecided(item));
    const levels = levelsOf(item);
    const cases = this.session.students.flatMap(({ name, items }) => {
      const [cell, finding] = [items.find(({ id }) => id === item.id), answers.get(name)?.finding];
      if (!cell || finding?.state !== 'graded') return [];
      const reason = finding.judgment?.reason || finding.judgment?.advice || '';
      return {
        name,
        from: cell.judged,
        to: finding.fraction,
        decided: cell.isDecided ? cell.credit : undefined,
        reason,
      };
    });
    const tests = cases.filter(({ name, decided }) => decided !== undefined && !examples.has(name));
    const agreement = (side: 'from' | 'to') => {
      const known = tests.filter((each) => each[side] !== undefined);
      return {
        agreed: known.filter((each) => agree(levels, each[side] ?? 0, each.decided ?? 0)).length,
        of: known.length,
      };
    };
    const failures = [...answers.values()].filter(({ finding }) => finding?.state === 'pending');
    // The sample stays blind.
    const isSampled = (name: string) =>
      this.session.sample?.open.some((open) => open.name === name && open.item === item.id);
    return {
      flips: cases.filter(({ name, from = -1, to }) => Math.abs(from - to) > 0.005 && !isSampled(name)),
      before: agreement('from'),
      after: agreement('to'),
      failed: failures.length,
      failure: failures[0]?.finding?.review,
    };
  }

  async keep(edit: ItemEdit): Promise<void> {
    const { session } = this;
    const trial = this.trials.get(edit.item);
    if (trial?.edit !== hashOf([edit, session.assignment.hash]))
      throw new UsageError('Ask again first: this is not the change that was tried.');
    const { examples, old: item } = await this.prepare(edit);
    const former = session.assignment.definitions.get(edit.item);
    const assignment = await changeRubric(session.assignment, item, edit.wording, examples);
    const definition = assignment.definitions.get(edit.item);
    for (const { name } of session.students) {
      const student = await session.student(name);
      const record = recordOf(student.audit, student.sources);
      const [old, answer] = [record.findings.get(edit.item), trial.answers.get(name)];
      if (answer?.finding?.state === 'graded') {
        record.findings.set(edit.item, { ...answer.finding, definition, files: old?.files });
        record.exchanges = [
          ...record.exchanges.filter(({ items }) => items.some((id) => id !== edit.item)),
          ...answer.exchanges,
        ];
        // The closing comment spoke of the old verdict.
        if (old?.state !== 'graded' || old.fraction !== answer.finding.fraction) record.summary = undefined;
      } else if (old && !answer && (old.definition ?? former) === former)
        record.findings.set(edit.item, { ...old, definition });
      await rescoreStudent(assignment, session.run, student, record);
    }
    await session.load();
    session.writeSoon();
  }

  /** The assignment as the edit would leave it. */
  private async prepare(edit: ItemEdit) {
    const current = this.session.assignment;
    const old = judgedItem(current, edit.item);
    const students = await Promise.all(edit.examples.map((name) => this.session.student(name)));
    const made = students.map((student) => exampleFrom(current, old, student));
    const examples = [...new Map(made.map((each) => [each.file, each])).values()];
    const text = editItem(decodeText(await fs.readFile(current.rubricPath)), old, edit.wording, []);
    const assignment = await assignmentFrom(current.rubricPath, Buffer.from(text), { ignoreOverrides: true });
    const item = judgedItem(assignment, edit.item);
    item.examples.push(...examples.map(({ text, verdict }) => ({ text, verdict })));
    return { assignment, item, old, examples };
  }

  /** Those with something to ask about. Identical work is asked about once. */
  private groupsFor({ id }: JudgedItem): Row[][] {
    const cellOf = ({ items }: Row) => items.find((item) => item.id === id);
    const open = this.session.students.filter((row) => cellOf(row)?.isAskable);
    return [...groupBy(open, (row) => cellOf(row)?.identical).values()];
  }

  /** From the run's own copy of the work, so that no export is needed. The first of the group pays for all. */
  private async askAbout(group: readonly Row[], assignment: Assignment, item: JudgedItem, services: TrialServices) {
    const { audit, sources, people } = await this.session.student(group[0]?.name ?? '');
    const record = recordOf(audit, sources);
    const deadline = deadlineIn(SECONDS_FOR_EACH, services.signal);
    const prior = { record, answers: [storeIn(join(assignment.folder, ANSWERS_FOLDER))] };
    const submission = { source: record, people, history: { attempts: [] } };
    const assessed = await assess(assignment, submission, { ...services, deadline }, prior, [item]).finally(
      deadline.release,
    );
    const finding = assessed.findings.get(item.id);
    const paid = assessed.exchanges.filter(({ items }) => items.includes(item.id));
    const reused = paid.map((exchange) => ({ ...exchange, reused: true as const }));
    return group.map(({ name }, index): [string, Answer] => [
      name,
      { finding, exchanges: index === 0 ? paid : reused },
    ]);
  }

  private async examplesAmongDecided(item: JudgedItem): Promise<string[]> {
    const examples = examplesOf(item);
    const decided = this.session.students.filter(
      ({ items }) => examples.length > 0 && items.some(({ id, isDecided }) => id === item.id && isDecided),
    );
    const names: string[] = [];
    for (const { name } of decided) {
      if (examples.includes(workAsExample(this.session.assignment, item, await this.session.student(name)).trim()))
        names.push(name);
    }
    return names;
  }
}

function judgedItem(assignment: Assignment, id: string): JudgedItem {
  const item = itemsOf(assignment)
    .filter(isJudged)
    .find((each) => each.id === id);
  if (!item) throw new UsageError(`No model judges an item "${id}".`);
  return item;
}
