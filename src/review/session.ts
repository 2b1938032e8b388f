/** A run under review. It follows the rubric and overrides.yaml, and keeps the run's files in step with them. */
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Mutex } from 'async-mutex';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { loadAssignment } from '../assignment/load.js';
import { bareName, type Override } from '../assignment/overrides.js';
import { lacksWork } from '../assignment/overrides-file.js';
import { bySubmission, idleLines } from '../assignment/overrides-log.js';
import {
  type BlindSample,
  blindSampleView,
  closeBlindSample,
  drawBlindSample,
  readBlindSamples,
} from '../class/blind-sample.js';
import { readOriginal } from '../class/originals.js';
import { assignmentForRun, rescoreStudent } from '../class/rescore.js';
import { CLASS_FILE, namesIn, readStudent, studentsIn } from '../class/run.js';
import { isSheetBehind, writeCsv, writeSheet } from '../class/sheet.js';
import { messageOf, UsageError } from '../core/errors.js';
import { overridesFor } from '../policy/overrides.js';
import { classView } from '../report/class/class-view.js';
import { detailOf } from '../report/class/detail.js';
import type { Update } from '../report/class/review-api.js';
import { type Row, rowOf, type Student } from '../report/class/student.js';
import type { BlindSampleView, Detail } from '../report/class/view.js';
import { blindDetail, blindView } from './blinding.js';
import { Changes } from './changes.js';
import { Decisions } from './decisions.js';
import { reviseExamples } from './examples.js';

/** The sheet and the page are written once staff pause. What takes longer to write waits for a longer pause. */
const PAUSE_MS = { sheet: (students: number) => 50 + students, page: (students: number) => 1000 + 50 * students };

const timesOf = (paths: readonly string[]) =>
  paths.map((path) => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs).join(' ');

export class Session {
  /** Every change and every reading goes through it, one at a time. */
  readonly mutex = new Mutex();
  readonly changes = new Changes();
  assignment!: Assignment;
  /** Why the rubric or overrides.yaml cannot be read just now. */
  problem?: string;
  private decisions!: Decisions;
  private rows = new Map<string, Row>();
  private views!: ReturnType<typeof classView>;
  private samples: BlindSample[] = [];
  /** A page that is older than the last load needs the whole class. The clock keeps two servers' versions apart. */
  private version = Date.now();
  private loadedAt = 0;
  private readonly changedAt = new Map<string, number>();
  private stamp = '';
  private timers: NodeJS.Timeout[] = [];
  private isPageOld = false;
  /** The sheet and the page are written beside the decisions, one at a time. */
  private readonly writing = new Mutex();
  private pageWriting?: AbortController;

  constructor(
    readonly run: string,
    private readonly rubricPath: string,
    private readonly other?: { name: string; rows: Row[] },
  ) {}

  /** Grades the whole run from its records. */
  async load(): Promise<void> {
    const stamp = this.stampOfFiles([]);
    const assignment = await loadAssignment(this.rubricPath, { ignoreOverrides: true });
    const sharedStamp = timesOf(assignment.sharedFiles);
    const decisions = new Decisions(assignment);
    await assignmentForRun({ ...assignment, overrides: decisions.read() }, this.run);
    this.assignment = { ...assignment, overrides: decisions.read() };
    this.decisions = decisions;
    const rows = new Map<string, Row>();
    for await (const student of studentsIn(this.run, assignment)) rows.set(student.name, await this.rescored(student));
    this.loadedAt = ++this.version;
    for (const [name, row] of rows) this.changes.note(this.rows.get(name), row, this.version);
    this.rows = rows;
    this.views = classView(this.assignment, [...rows.values()], this.other);
    this.samples = await closeBlindSample(this.run, readBlindSamples(this.run), this.views.view);
    this.stamp = stamp + sharedStamp;
    await reviseExamples(this, this.students);
    if (isSheetBehind(this.run, assignment)) this.writeSoon();
  }

  /** An example changes no grade, so the run need not be loaded again. */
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
    const before = this.assignment.overrides;
    let now = this.decisions.read();
    if (now === before) return;
    if (now.some(lacksWork)) {
      await assignmentForRun({ ...this.assignment, overrides: now }, this.run);
      now = this.decisions.read();
    }
    const [old, fresh] = [bySubmission(before), bySubmission(now)];
    const differs = (name: string) => !isDeepStrictEqual(old.get(name), fresh.get(name));
    await this.follow(now, [...old.keys(), ...fresh.keys()].filter(differs));
  }

  /** Resolves to nothing, with nothing written, if the file has changed since it was last followed. */
  async add(lines: readonly Override[], tab?: string): Promise<{ remarks: string[] } | undefined> {
    const overrides = await this.decisions.add(lines, this.assignment.overrides);
    const names = lines.map(({ submission }) => bareName(submission));
    return overrides && { remarks: await this.follow(overrides, names, tab) };
  }

  /** Grades those students again. It resolves to what became of their examples, in sentences. */
  private async follow(overrides: Override[], bareNames: readonly string[], tab?: string): Promise<string[]> {
    this.assignment = { ...this.assignment, overrides };
    this.version += 1;
    const wanted = new Set(bareNames);
    const changed: Row[] = [];
    for (const [index, before] of this.students.entries()) {
      const { name, keeps } = before;
      if (!wanted.has(bareName(name)) && !(keeps && wanted.has(bareName(keeps)))) continue;
      const row = await this.rescored(await this.student(name));
      this.rows.set(name, row);
      this.views.view.students[index] = this.views.viewOf(row);
      this.changedAt.set(name, this.version);
      this.changes.note(before, row, this.version, tab);
      changed.push(row);
    }
    const { samples } = this;
    this.samples = await closeBlindSample(this.run, samples, this.views.view);
    // Its verdicts are hidden no longer.
    if (this.samples !== samples)
      for (const { name } of samples.at(-1)?.sample ?? []) this.changedAt.set(name, this.version);
    return reviseExamples(this, changed);
  }

  private async rescored(before: Student): Promise<Row> {
    const { student, hasChanged } = await rescoreStudent(this.assignment, this.run, before);
    if (hasChanged) this.writeSoon();
    return rowOf(student, this.assignment);
  }

  /** It changes with the rubric and its shared files, and when a regrade or a rescore starts or ends. */
  private stampOfFiles(shared = this.assignment.sharedFiles): string {
    const isBusy = fs
      .readdirSync(this.run)
      .some((name) => name.startsWith('.busy-') && !name.includes(`-${process.pid}-`));
    return `${timesOf([this.rubricPath, join(this.run, CLASS_FILE)])} ${isBusy}${timesOf(shared)}`;
  }

  writeSoon(): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.pageWriting?.abort();
    this.isPageOld = true;
    const after = (milliseconds: number, write: () => Promise<void>) =>
      setTimeout(() => write().catch((error) => console.error(messageOf(error))), milliseconds);
    this.timers = [
      after(PAUSE_MS.sheet(this.rows.size), () => this.writing.runExclusive(() => writeCsv(this.run, this.students))),
      after(PAUSE_MS.page(this.rows.size), () => this.flush()),
    ];
  }

  /** The page takes seconds for a large class. No decision waits for that: it ends the writing, which starts again later. */
  flush(): Promise<void> {
    return this.writing.runExclusive(async () => {
      if (!this.isPageOld) return;
      this.pageWriting = new AbortController();
      const { run, assignment, pageWriting } = this;
      async function* students() {
        for await (const student of studentsIn(run, assignment, namesIn(run))) {
          pageWriting.signal.throwIfAborted();
          yield student;
        }
      }
      await writeCsv(run, this.students);
      await writeSheet(run, assignment, students()).catch((error) => {
        if (error !== pageWriting.signal.reason) throw error;
      });
      this.isPageOld = pageWriting.signal.aborted;
    });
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

  row(name: string): Row {
    const row = this.rows.get(name);
    if (!row) throw new UsageError(`The run has no submission "${name}".`);
    return row;
  }

  /** The lines of overrides.yaml that name the submission. */
  linesOn(name: string): readonly Override[] {
    return bySubmission(this.assignment.overrides).get(bareName(name)) ?? [];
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
    const { sample, version, problem } = this;
    const { view } = this.views;
    const warnings = idleLines(this.assignment.overrides, [...this.rows.keys()]);
    const common = { version, sample, problem, warnings, user: userInfo().username };
    const correctsCriteria = (name: string) => (id: string) =>
      overridesFor(this.assignment, { name }, this.row(name).hashes).holding.some(
        ({ item, criteria }) => item === id && criteria,
      );
    const students = view.students
      .filter(({ name }) => since < this.loadedAt || (this.changedAt.get(name) ?? 0) > since)
      .map((student) => blindView(student, view.items, sample, correctsCriteria(student.name)));
    return since < this.loadedAt ? { ...common, whole: { ...view, students } } : { ...common, students };
  }

  async detail(name: string): Promise<Detail> {
    return blindDetail(detailOf(await this.student(name), this.assignment), name, this.sample);
  }
}
