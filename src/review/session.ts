/** A run under review. It follows the rubric and overrides.yaml, and keeps the run's files in step with them. */
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { loadAssignment } from '../assignment/load.js';
import { bareName, type Override } from '../assignment/overrides.js';
import { type BlindSample, blindSampleView, drawBlindSample, readBlindSamples } from '../class/blind-sample.js';
import { readOriginal } from '../class/originals.js';
import { assignmentForRun, rescoreStudent } from '../class/rescore.js';
import { CLASS_FILE, readStudent, studentsIn } from '../class/run.js';
import { isSheetBehind, writeCsv, writeSheet } from '../class/sheet.js';
import { messageOf, UsageError } from '../core/errors.js';
import { classView } from '../report/class/class-view.js';
import { detailOf } from '../report/class/detail.js';
import type { Update } from '../report/class/review-api.js';
import { type Row, rowOf, type Student } from '../report/class/student.js';
import type { BlindSampleView, Detail, StudentView } from '../report/class/view.js';
import { Decisions, lineOf } from './decisions.js';

/** The sheet and the page are written once staff pause. What takes longer to write waits for a longer pause. */
const PAUSE_MS = { sheet: (students: number) => 50 + students, page: (students: number) => 1000 + 50 * students };

export class Session {
  /** Every change and every reading goes through it, one at a time. */
  readonly mutex = new Mutex();
  assignment!: Assignment;
  private decisions!: Decisions;
  private rows = new Map<string, Row>();
  private views!: ReturnType<typeof classView>;
  private samples: BlindSample[] = [];
  /** A page that is older than the last load needs the whole class. The clock keeps two servers' versions apart. */
  private version = Date.now();
  private loadedAt = 0;
  private readonly changedAt = new Map<string, number>();
  private stamp = '';
  private problem?: string;
  private timers: NodeJS.Timeout[] = [];
  private isPageOld = false;

  constructor(
    readonly run: string,
    private readonly rubricPath: string,
    private readonly other?: { name: string; rows: Row[] },
  ) {}

  /** Grades the whole run from its records. */
  async load(): Promise<void> {
    const stamp = this.stampOfFiles();
    const assignment = await loadAssignment(this.rubricPath, { ignoreOverrides: true });
    const decisions = new Decisions(assignment);
    await assignmentForRun({ ...assignment, overrides: decisions.read() }, this.run);
    this.assignment = { ...assignment, overrides: decisions.read() };
    this.decisions = decisions;
    const rows = new Map<string, Row>();
    for await (const student of studentsIn(this.run, assignment)) rows.set(student.name, await this.rescored(student));
    this.rows = rows;
    this.views = classView(this.assignment, [...rows.values()], this.other);
    this.samples = readBlindSamples(this.run);
    this.stamp = stamp;
    this.loadedAt = ++this.version;
    if (isSheetBehind(this.run, assignment)) this.writeSoon();
  }

  /** A new example changes no grade, so the run need not be loaded again. */
  async followExamples(): Promise<void> {
    this.stamp = this.stampOfFiles();
    const assignment = await loadAssignment(this.rubricPath, { ignoreOverrides: true });
    this.assignment = { ...assignment, overrides: this.assignment.overrides };
  }

  /** Takes in what a person, another server or a regrade has written meanwhile. */
  async refresh(): Promise<void> {
    try {
      if (this.stampOfFiles() !== this.stamp) await this.load();
      await this.followOverrides();
      this.problem = undefined;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.problem = messageOf(error);
    }
  }

  private async followOverrides(): Promise<void> {
    const now = this.decisions.read();
    if (now === this.assignment.overrides) return;
    const [before, after] = [this.assignment.overrides, now].map((all) => new Set(all.map(lineOf)));
    const changed = [...this.assignment.overrides, ...now].filter(
      (each) => before?.has(lineOf(each)) !== after?.has(lineOf(each)),
    );
    this.assignment = { ...this.assignment, overrides: now };
    if (changed.some(({ work }) => !work)) {
      await assignmentForRun(this.assignment, this.run);
      this.assignment.overrides = this.decisions.read();
    }
    const names = new Set(changed.map(({ submission }) => bareName(submission)));
    this.version += 1;
    for (const [index, { name, keeps }] of [...this.rows.values()].entries()) {
      if (!names.has(bareName(name)) && !(keeps && names.has(bareName(keeps)))) continue;
      const row = await this.rescored(await this.student(name));
      this.rows.set(name, row);
      this.views.view.students[index] = this.views.viewOf(row);
      this.changedAt.set(name, this.version);
    }
  }

  private async rescored(before: Student): Promise<Row> {
    const { student, hasChanged } = await rescoreStudent(this.assignment, this.run, before);
    if (hasChanged) this.writeSoon();
    return rowOf(student, this.assignment);
  }

  /** It changes with the rubric, and when a regrade or a rescore starts or ends. */
  private stampOfFiles(): string {
    const times = [this.rubricPath, join(this.run, CLASS_FILE)].map(
      (path) => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs,
    );
    const isBusy = fs
      .readdirSync(this.run)
      .some((name) => name.startsWith('.busy-') && !name.includes(`-${process.pid}-`));
    return [...times, isBusy].join(' ');
  }

  writeSoon(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.isPageOld = true;
    const after = (milliseconds: number, write: () => Promise<void>) =>
      setTimeout(() => this.mutex.runExclusive(write).catch((error) => console.error(messageOf(error))), milliseconds);
    this.timers = [
      after(PAUSE_MS.sheet(this.rows.size), () => writeCsv(this.run, [...this.rows.values()])),
      after(PAUSE_MS.page(this.rows.size), () => this.flush()),
    ];
  }

  async flush(): Promise<void> {
    // First, since the page may take a while.
    if (this.isPageOld) await writeCsv(this.run, [...this.rows.values()]);
    if (this.isPageOld) await writeSheet(this.run, this.assignment);
    this.isPageOld = false;
  }

  async student(name: string): Promise<Student> {
    const student = this.rows.has(name) ? await readStudent(this.run, name, this.assignment) : undefined;
    if (!student) throw new UsageError(`The run has no submission "${name}".`);
    return student;
  }

  async original(name: string, copy: string): Promise<Buffer> {
    const { originals } = await this.student(name);
    if (!originals?.some((each) => each.copy === copy)) throw new UsageError('The submission has no such file');
    return readOriginal(join(this.run, name), copy);
  }

  get students(): readonly Row[] {
    return [...this.rows.values()];
  }

  async decide(
    names: readonly string[],
    decision: Omit<Override, 'submission' | 'at' | 'work'>,
  ): Promise<{ at: string }> {
    if (this.problem) throw new UsageError(`Nothing was saved. First fix this: ${this.problem}`);
    if (decision.item !== undefined && !this.assignment.definitions.has(decision.item))
      throw new UsageError(`The rubric has no item "${decision.item}".`);
    // The latest decision counts, so this one must be later than any other, whatever another machine's clock said.
    const times = this.assignment.overrides.map(({ at }) => (at ? Date.parse(at) + 1 : 0));
    const at = new Date(times.reduce((latest, time) => Math.max(latest, time), Date.now())).toISOString();
    const { item, credit, adjust, note, feedback, by } = decision;
    const overrides = [...new Set(names)].map((submission) => {
      const row = this.rows.get(submission);
      if (!row) throw new UsageError(`The run has no submission "${submission}".`);
      return { submission, item, credit, adjust, note, feedback, by, at, work: row.work };
    });
    await this.decisions.add(overrides);
    await this.followOverrides();
    return { at };
  }

  async undo(names: readonly string[], at: string): Promise<void> {
    await this.decisions.remove(names, at);
    await this.followOverrides();
  }

  async drawBlindSample(size: number): Promise<void> {
    this.samples = await drawBlindSample(this.run, this.views.view, size);
    this.loadedAt = ++this.version;
    this.writeSoon();
  }

  get sample(): BlindSampleView | undefined {
    return blindSampleView(this.samples, this.views.view);
  }

  update(since: number): Update {
    const { sample } = this;
    const common = { version: this.version, sample, problem: this.problem, user: userInfo().username };
    const students = this.views.view.students
      .filter(({ name }) => since < this.loadedAt || (this.changedAt.get(name) ?? 0) > since)
      .map((student) => this.blinded(student, sample));
    return since < this.loadedAt ? { ...common, whole: { ...this.views.view, students } } : { ...common, students };
  }

  /** Until staff have graded a sampled verdict, no view shows it. */
  private blinded(student: StudentView, sample?: BlindSampleView): StudentView {
    const hidden = hiddenFrom(student.name, sample);
    if (hidden.length === 0) return student;
    const cells = student.cells.map((cell, index) =>
      hidden.includes(this.views.view.items[index]?.id ?? '')
        ? { state: 'blind' as const, score: 0, priority: 0, identical: cell.identical }
        : cell,
    );
    return { ...student, cells };
  }

  async detail(name: string): Promise<Detail> {
    const detail = detailOf(await this.student(name), this.assignment);
    for (const id of hiddenFrom(name, this.sample)) {
      const { files = [], section, originals = [], place } = detail.items[id] ?? {};
      detail.items[id] = {
        files,
        section,
        originals,
        place,
        quotes: [],
        criteria: [],
        evidence: [],
        flagged: [],
        feedback: '',
        advice: '',
        passages: [],
        prompt: '',
        replies: [],
      };
    }
    return detail;
  }
}

const hiddenFrom = (student: string, sample?: BlindSampleView) =>
  sample?.open.flatMap(({ name, item }) => (name === student ? item : [])) ?? [];
