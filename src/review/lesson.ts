/** Tries new wording or examples for one item on the whole class. Nothing changes until staff keep the result. */

import { join } from 'node:path';
import fs from 'fs-extra';
import PQueue from 'p-queue';
import { type Assignment, isJudged, isMeasured, itemsOf } from '../assignment/assignment.js';
import { assignmentFrom } from '../assignment/load.js';
import { dryChat } from '../class/estimate.js';
import { deadlineIn } from '../core/deadline.js';
import { UsageError } from '../core/errors.js';
import { type Exchange, sumTokens, type Tokens } from '../core/exchange.js';
import { staysInside } from '../core/files.js';
import type { Finding } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import { hashOf } from '../core/hash.js';
import { makeScratch } from '../core/scratch.js';
import { decodeText } from '../documents/decode.js';
import { writeGradeFiles } from '../gradescope/grade-files.js';
import { costOf } from '../model/budget.js';
import type { Chat } from '../model/chat.js';
import { ANSWERS_FOLDER, storeIn } from '../pipeline/answers.js';
import { askAll } from '../pipeline/asking.js';
import { Assessment, type Services } from '../pipeline/assessment.js';
import { takeIn } from '../pipeline/intake.js';
import { finalize } from '../policy/finalize.js';
import { historyOf, recordOf } from '../report/audit.js';
import { agree, levelsOf } from '../report/class/levels.js';
import type { Draft, Replies } from '../report/class/review-api.js';
import type { Row, Student } from '../report/class/student.js';
import { changeRubric, type Example, exampleFrom, examplesOf, type Judged, workAsExample } from './examples.js';
import { editItem, wordingOf } from './rubric-edit.js';
import type { Session } from './session.js';

export interface Teacher {
  /** Why the model cannot be asked, if it cannot. */
  obstacle?: string;
  withServices<Result>(
    assignment: Assignment,
    work: (services: Omit<Services, 'deadline'> & { signal: AbortSignal }) => Promise<Result>,
  ): Promise<Result>;
}

interface Answer {
  finding?: Finding;
  exchanges: Exchange[];
}

const JOBS = 16;
const SECONDS_FOR_EACH = 3600;
const ESTIMATE_SAMPLE = 5;

export class Lessons {
  /** The last trial of each item. */
  private readonly trials = new Map<string, { draft: string; answers: Map<string, Answer> }>();

  constructor(
    private readonly session: Session,
    private readonly teacher: Teacher,
  ) {}

  async describe(id: string): Promise<Replies['lesson']> {
    const item = judgedItem(this.session.assignment, id);
    const wording = Object.fromEntries([...wordingOf(item)].map(([label, { text }]) => [label, text]));
    return { wording, examples: await this.examplesAmongDecided(item), obstacle: this.teacher.obstacle };
  }

  async addExample(id: string, name: string): Promise<Replies['example']> {
    const { assignment } = this.session;
    const item = judgedItem(assignment, id);
    const example = exampleFrom(assignment, item, await this.session.student(name));
    await changeRubric(assignment, item, {}, [example]);
    await this.session.followExamples();
    return { file: example.file };
  }

  async estimate(draft: Draft): Promise<Replies['estimate']> {
    const { assignment, item } = await this.prepare(draft);
    const groups = this.groupsFor(item);
    const sample = groups.filter((_, index) => index % Math.ceil(groups.length / ESTIMATE_SAMPLE) === 0);
    const calls: Tokens[] = [];
    await this.askGroups(assignment, sample, (chat) => dryChat(chat, calls));
    const sums = sumTokens(calls);
    const scaled = (amount: number) => Math.round((amount * groups.length) / Math.max(1, sample.length));
    const tokens = { input: scaled(sums.input), output: scaled(sums.output) };
    const { price } = assignment.model;
    return {
      requests: scaled(calls.length),
      tokens: tokens.input + tokens.output,
      cost: price && costOf(tokens, price),
    };
  }

  async ask(draft: Draft): Promise<Replies['ask']> {
    if (this.teacher.obstacle) throw new UsageError(this.teacher.obstacle);
    const { assignment, item } = await this.prepare(draft);
    const answers = await this.askGroups(assignment, this.groupsFor(item));
    this.trials.set(item.id, { draft: hashOf([draft, this.session.assignment.hash]), answers });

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
    // The audit stays blind.
    const isSampled = (name: string) =>
      this.session.audit?.open.some((open) => open.name === name && open.item === item.id);
    return {
      flips: cases.filter(({ name, from = -1, to }) => Math.abs(from - to) > 0.005 && !isSampled(name)),
      before: agreement('from'),
      after: agreement('to'),
      failed: failures.length,
      failure: failures[0]?.finding?.review,
    };
  }

  async keep(draft: Draft): Promise<void> {
    const { session } = this;
    const trial = this.trials.get(draft.item);
    if (trial?.draft !== hashOf([draft, session.assignment.hash]))
      throw new UsageError('Ask again first: this is not the change that was tried.');
    const { examples } = await this.prepare(draft);
    const former = session.assignment.definitions.get(draft.item);
    const assignment = await changeRubric(
      session.assignment,
      judgedItem(session.assignment, draft.item),
      draft.wording,
      examples,
    );
    const definition = assignment.definitions.get(draft.item);
    for (const { name } of session.students) {
      const { audit, sources } = await session.student(name);
      const record = recordOf(audit, sources);
      const [old, answer] = [record.findings.get(draft.item), trial.answers.get(name)];
      if (answer?.finding?.state === 'graded') {
        record.findings.set(draft.item, { ...answer.finding, definition });
        record.exchanges = [
          ...record.exchanges.filter(({ items }) => items.some((id) => id !== draft.item)),
          ...answer.exchanges,
        ];
        // The closing comment spoke of the old verdict.
        if (old?.state !== 'graded' || old.fraction !== answer.finding.fraction) record.summary = undefined;
      } else if (old && !answer && (old.definition ?? former) === former)
        record.findings.set(draft.item, { ...old, definition });
      await writeGradeFiles(join(session.run, name), assignment, finalize(assignment, record, historyOf(audit, name)));
    }
    await session.load();
    session.writeSoon();
  }

  /** The assignment as the draft would leave it, cut down to the item and the tests that its prompt tells of. */
  private async prepare(draft: Draft) {
    const current = this.session.assignment;
    const old = judgedItem(current, draft.item);
    const students = await Promise.all(draft.examples.map((name) => this.session.student(name)));
    const examples: Example[] = [
      ...new Map(
        students.map((student) => exampleFrom(current, old, student)).map((each) => [each.file, each]),
      ).values(),
    ];
    const text = editItem(decodeText(await fs.readFile(current.rubricPath)), old, draft.wording, []);
    const whole = await assignmentFrom(current.rubricPath, Buffer.from(text), { ignoreOverrides: true });
    const item = judgedItem(whole, draft.item);
    if (item.kind === 'judge') item.examples.push(...examples.map(({ text: code, verdict }) => ({ code, verdict })));
    else item.examples = [...(item.examples ?? []), ...(examples as NonNullable<typeof item.examples>)];
    return { assignment: { ...whole, feedback: { ...whole.feedback, summary: false } }, item, examples };
  }

  /** Those with something to ask about. Identical work is asked about once. */
  private groupsFor({ id }: Judged): { id: string; rows: Row[] }[] {
    const cellOf = ({ items }: Row) => items.find((item) => item.id === id);
    const open = this.session.students.filter((row) => cellOf(row)?.isAskable);
    return [...groupBy(open, (row) => cellOf(row)?.twin).values()].map((rows) => ({ id, rows }));
  }

  private askGroups(assignment: Assignment, groups: ReturnType<Lessons['groupsFor']>, wrap = (chat: Chat) => chat) {
    return this.teacher.withServices(assignment, async (services) => {
      const answers = new Map<string, Answer>();
      const tasks = groups.map(({ id, rows }) => async () => {
        const student = await this.session.student(rows[0]?.name ?? '');
        const deadline = deadlineIn(SECONDS_FOR_EACH, services.signal);
        const answer = await askAgain(assignment, id, student, {
          ...services,
          chat: wrap(services.chat),
          deadline,
        }).finally(deadline.release);
        // Only one of them was paid for.
        const reused = answer.exchanges.map((exchange) => ({ ...exchange, reused: true as const }));
        for (const [index, { name }] of rows.entries())
          answers.set(name, index === 0 ? answer : { ...answer, exchanges: reused });
      });
      await new PQueue({ concurrency: JOBS }).addAll(tasks);
      return answers;
    });
  }

  private async examplesAmongDecided(item: Judged): Promise<string[]> {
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

function judgedItem(assignment: Assignment, id: string): Judged {
  const item = itemsOf(assignment)
    .filter(isJudged)
    .find((each) => each.id === id);
  if (!item) throw new UsageError(`No model judges an item "${id}".`);
  return item;
}

/** From the run's own copy of the work, so that no export is needed. The tests' results are taken from the record. */
async function askAgain(
  assignment: Assignment,
  id: string,
  { audit, sources, people }: Student,
  services: Services,
): Promise<Answer> {
  const scratch = await makeScratch();
  try {
    for (const [path, text] of sources.filter(([path]) => staysInside(path)))
      await fs.outputFile(join(scratch.path, path.replace(/\.(pdf|docx)$/i, '.txt')), text);
    const intake = await takeIn(assignment, scratch.path, services.sandbox);
    const prior = { records: [], answers: [storeIn(join(assignment.folder, ANSWERS_FOLDER))] };
    const assessment = new Assessment(
      assignment,
      { path: scratch.path, people, history: { attempts: [] } },
      intake,
      services,
      prior,
    );
    const { findings } = recordOf(audit);
    for (const item of itemsOf(assignment).filter((each) => each.id !== id)) {
      const unasked: Finding = { id: item.id, key: '', state: 'skipped', feedback: [] };
      assessment.record.findings.set(item.id, (isMeasured(item) && findings.get(item.id)) || unasked);
    }
    await askAll(assessment);
    return { finding: assessment.record.findings.get(id), exchanges: assessment.record.exchanges };
  } finally {
    await scratch.remove();
  }
}
