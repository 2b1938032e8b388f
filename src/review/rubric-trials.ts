/** Tries new wording or examples for one item on the whole class. Nothing changes until staff keep the result. */

import { join } from 'node:path';
import fs from 'fs-extra';
import PQueue from 'p-queue';
import type { Assignment, JudgedItem } from '../assignment/assignment.js';
import { assignmentFrom } from '../assignment/load.js';
import { dryRun } from '../class/estimate.js';
import { rescoreStudent } from '../class/rescore.js';
import { deadlineIn } from '../core/deadline.js';
import { UsageError } from '../core/errors.js';
import type { Exchange } from '../core/exchange.js';
import type { Finding } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import { hashOf } from '../core/hash.js';
import { plural } from '../core/text.js';
import { decodeText } from '../documents/decode.js';
import { ANSWERS_FOLDER, storeIn } from '../pipeline/answer-cache.js';
import { assess } from '../pipeline/assess.js';
import type { Services } from '../pipeline/assessment.js';
import { isSameCredit } from '../policy/score.js';
import { recordOf } from '../report/audit.js';
import { agree, levelsOf } from '../report/class/levels.js';
import type { ItemEdit, Replies } from '../report/class/review-api.js';
import type { Row } from '../report/class/student.js';
import { conclusionFrom } from './conclusion.js';
import { changeRubric, exampleFrom, examplesOf, isExample, judgedItem, workAsExample } from './examples.js';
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
  /** The last edit that was kept, with the rubric that it left. */
  private kept?: string;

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
    if (isExample(item, example)) return { file: example.file };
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
    const rubric = this.session.assignment.hash;
    const { assignment, item } = await this.prepare(edit);
    const asked = await this.model.withServices(assignment, (services) =>
      new PQueue({ concurrency: JOBS }).addAll(
        this.groupsFor(item).map((group) => () => this.askAbout(group, assignment, item, services)),
      ),
    );
    const answers = new Map(asked.flat());
    const failures = [...answers.values()].filter(({ finding }) => finding?.state !== 'graded');
    const failure = failures[0]?.finding?.review;
    this.trials.delete(item.id);
    if (answers.size === 0) throw new UsageError('No submission has anything for the model to judge on this item.');
    if (failures.length === answers.size)
      throw new UsageError(`The model gave no verdict at all, so nothing was tried. ${failure ?? ''}`.trim());
    this.trials.set(item.id, { edit: hashOf([edit, rubric]), answers });

    const examples = new Set(await this.examplesAmongDecided(item));
    const levels = levelsOf(item);
    const workOf = (name: string) => this.session.row(name).items.find(({ id }) => id === item.id)?.identical;
    // The sample stays blind.
    const hidden = new Set(this.session.sample?.hidden?.flatMap((each) => (each.item === item.id ? each.name : [])));
    const cases = this.session.students.flatMap(({ name, items }) => {
      const [cell, finding] = [items.find(({ id }) => id === item.id), answers.get(name)?.finding];
      if (!cell || finding?.state !== 'graded' || hidden.has(name)) return [];
      const reason = finding.judgment?.reason || finding.judgment?.advice || '';
      return {
        name,
        from: cell.judged,
        to: finding.fraction,
        decided: cell.isDecided ? cell.credit : undefined,
        reason,
      };
    });
    const tests = cases.flatMap(({ name, from, to, decided }) =>
      from === undefined || decided === undefined || examples.has(name)
        ? []
        : { work: workOf(name), before: agree(levels, from, decided), after: agree(levels, to, decided) },
    );
    const agreement = (side: 'before' | 'after') => ({
      agreed: tests.filter((each) => each[side]).length,
      of: tests.length,
    });
    return {
      flips: cases.filter(({ from, to }) => !isSameCredit(from, to)),
      before: agreement('before'),
      after: agreement('after'),
      // A decision on identical work is one piece of evidence, however many students it reached.
      conclusion: conclusionFrom([...new Map(tests.map((each) => [each.work, each])).values()]),
      failed: failures.length,
      failure,
      obstacle: this.obstacleToKeeping(item.id, answers),
    };
  }

  /** Nobody may lose a grade because the model failed. Staff's own decision needs no verdict. */
  private obstacleToKeeping(id: string, answers: ReadonlyMap<string, Answer>): string | undefined {
    const losing = this.session.students.filter(({ name, items }) => {
      const cell = items.find((each) => each.id === id);
      return cell?.judged !== undefined && !cell.isDecided && answers.get(name)?.finding?.state !== 'graded';
    });
    if (losing.length === 0) return undefined;
    return `The model gave no new verdict on ${plural(losing.length, 'submission')}, which would become pending, so the change cannot be kept yet. Ask again: the verdicts that it did give are not paid for twice.`;
  }

  async keep(edit: ItemEdit): Promise<void> {
    const { session } = this;
    if (this.kept === hashOf([edit, session.assignment.hash])) return;
    const trial = this.trials.get(edit.item);
    if (trial?.edit !== hashOf([edit, session.assignment.hash]))
      throw new UsageError('Ask again first: this is not the change that was tried.');
    const obstacle = this.obstacleToKeeping(edit.item, trial.answers);
    if (obstacle) throw new UsageError(obstacle);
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
    this.kept = hashOf([edit, session.assignment.hash]);
    session.writeSoon();
  }

  /** The assignment as the edit would leave it. */
  private async prepare(edit: ItemEdit) {
    const current = this.session.assignment;
    const old = judgedItem(current, edit.item);
    const students = await Promise.all(edit.examples.map((name) => this.session.student(name)));
    const made = students.map((student) => exampleFrom(current, old, student));
    const examples = [...new Map(made.map((each) => [each.file, each])).values()].filter(
      (each) => !isExample(old, each),
    );
    const text = editItem(decodeText(await fs.readFile(current.rubricPath)), old, edit.wording, []);
    const assignment = await assignmentFrom(current.rubricPath, Buffer.from(text), { ignoreOverrides: true });
    const item = judgedItem(assignment, edit.item);
    item.examples.push(...examples.map(({ text, verdict, criteria }) => ({ text, verdict, criteria })));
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
