import { constants } from 'node:os';
import type { Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { failedCases } from '../core/measurement.js';
import { listOf } from '../core/text.js';
import { outputSoFar } from '../faults/second-run.js';
import type { Run } from '../sandbox/run.js';
import { withUbuntusCompilers } from '../toolchain/distribution.js';
import { endingForStaff, type RunEnd, runEnd } from '../toolchain/endings.js';
import type { Project } from '../toolchain/project.js';
import { type JobRun, runJob } from '../toolchain/run-case.js';
import { notBuilt } from './compile.js';
import { gradeDriver } from './driver-score.js';
import { brokeDown, closedFolderIn, lackingIn } from './lacking.js';
import { type Measured, measured } from './measured.js';
import { readReportedScore, scored } from './reported-score.js';
import { FORMATS, gradeReport, readReport } from './reports/grade.js';
import { bothEnds, endOfOutput, messageIn, outputOf, stderrOf } from './reports/printed.js';
import type { Report } from './reports/report.js';

export type ScriptHeadline =
  | { kind: 'scored'; passed: 'fully' | 'partly' | 'no' }
  | { kind: 'tests-cut-short' | 'no-score-printed' }
  | { kind: 'script-stopped'; end: RunEnd };

/** What a shell answers when a command is not there, or cannot be executed. */
const NOT_STARTED = [126, 127];
/** A shell adds this to the number of the signal that ended a command. */
const SIGNALLED = 128;

type Script = Item<'script'>;
type ScriptRun = JobRun & { report?: Report };

export async function checkScript(item: Script, project: Project): Promise<Measured> {
  const ran = await runScript(item, project);
  const found = await gradeRun(item, project, ran);
  if (!item.solutionRun?.fails || found.fraction === 1) return found;
  const failed = ran.report?.tests.filter(({ credit, isSkipped }) => credit < 1 && !isSkipped) ?? [];
  const [first] = failed;
  const details = first
    ? ` It failed ${listOf(failed.map(({ name, number }) => (name ? `"${name}"` : `test ${number ?? ''}`)))}.\n${messageIn(first.message ?? '').message?.text ?? ''}`
    : outputOf(ran.run);
  throw new GraderFault(
    `The script fails on the solution, so its result proves nothing. In this run it ${endingForStaff(ran.run, item.limits)}.${details}${stderrOf(ran.run)}`,
  );
}

/** A library has no main, and is none the worse for that. */
export async function failsToCompile(project: Project): Promise<boolean> {
  const { output, diagnostics } = await project.executable('plain');
  return !output && diagnostics.every(({ undefinedName }) => undefinedName !== 'main');
}

export async function runScript(item: Script, project: Project): Promise<ScriptRun> {
  const files = new Map([...project.files, ...(await project.built('plain')), ...item.support]);
  // A file of the student's must not stand in for a report that the script never wrote.
  if (item.report?.file) files.delete(item.report.file);
  const job = withUbuntusCompilers({
    command: item.command,
    files,
    env: item.report ? { PYTHONUNBUFFERED: '1', ...item.env } : item.env,
    collect: item.report?.file ? [item.report.file] : [],
    limits: item.limits,
    tool: true,
  });
  const ran = await runJob(project.sandbox, job);
  return item.report ? readReport(item, item.report, project.sandbox, ran) : ran;
}

export async function gradeRun(item: Script, project: Project, ran: ScriptRun): Promise<Measured> {
  const { solutionRun } = item;
  const stated = await statedResult(item, project, ran);
  const found = stated && withFullMarks(stated, item);
  // Without the solution's run, nothing says whether a script that passed could do without what it lacked.
  const isClean = !solutionRun && found?.fraction === 1 && failedCases(found.measured).length === 0;
  const lacks = isClean ? [] : lackingIn(ran.run, project.own).filter((name) => !solutionRun?.lacks.includes(name));
  if (lacks.length > 0)
    throw new GraderFault(
      `The script needs ${listOf(lacks)}, which this machine lacks. Check "support" and "packages".${stderrOf(ran.run)}`,
    );
  const closed = found?.fraction === 1 ? undefined : closedFolderIn(ran.run);
  if (closed)
    throw new GraderFault(`On this machine a run cannot write to ${closed}. Use $TMPDIR there.${stderrOf(ran.run)}`);
  return found ?? withoutResult(item, project, ran);
}

/** Nothing, where the script came to no result. */
async function statedResult(item: Script, project: Project, ran: ScriptRun): Promise<Measured | undefined> {
  const { run, report } = ran;
  if (item.report) return report && gradeReport(item, report, ran);
  if (run.ending.kind !== 'exit' || NOT_STARTED.includes(run.ending.status)) return undefined;
  if (item.score) return wasKilled(run) ? undefined : gradeDriver(item, run, project.own);
  const { score, message, before, leaderboard, isStated } = readReportedScore(run, 'The script');
  if (!isStated && score === 0 && /^(Syntax|Indentation)Error: /m.test(run.stderr.toString()))
    throw new GraderFault(`Python cannot read the script.${stderrOf(run)}`);
  const mayBeBroken = score < 1 && run.stderr.length > 0 && (!message || !isStated || score === 0);
  return {
    ...measured(score, scored(score), {
      shown: { ...messageIn(message), stdout: before ? bothEnds(before) : undefined },
    }),
    review: mayBeBroken ? `The script did not pass.${stderrOf(run)}` : undefined,
    ...(leaderboard && { leaderboard }),
  };
}

const wasKilled = ({ ending }: Run) => ending.kind !== 'exit' || ending.status > SIGNALLED;

/** A zero, where something shows that the student's code is the cause. Otherwise the item is pending. */
async function withoutResult(item: Script, project: Project, ran: ScriptRun): Promise<Measured> {
  const { job, run } = ran;
  const { output, diagnostics } = await project.executable('plain');
  const ending = `The script ${endingForStaff(run, job.limits)}`;
  if (run.ending.kind === 'exit' && NOT_STARTED.includes(run.ending.status)) {
    const names = project.builder.programNames;
    if (!output && names.some((name) => run.stderr.includes(name))) return notBuilt(diagnostics, project, 'script');
    // With the solution, the script built that program itself.
    const absent = /\.\/(\S+): (?:not found|No such file)/.exec(run.stderr.toString())?.[1];
    if (!item.solutionRun || !absent || job.files.has(absent))
      throw new GraderFault(`The script could not start a command. Check "support" and "packages".${stderrOf(run)}`);
  }
  const isBroken = item.solutionRun?.builds !== false && (await failsToCompile(project));
  if (isBroken && run.ending.kind === 'exit') return notBuilt(diagnostics, project, item.report ? 'tests' : 'script');

  const isUnreadable = item.report && !ran.report;
  const isStudents = item.solutionRun && (wasKilled(run) || !(isUnreadable || brokeDown(run)));
  if (!isStudents && (item.report || item.score)) {
    const lack = item.report
      ? `its ${item.report.file ?? 'output'} is not a whole report in ${FORMATS[item.report.format].name}`
      : 'nothing that it printed matches the pattern of "score"';
    throw new GraderFault(`${ending}, and ${lack}.${outputOf(run)}${stderrOf(run)}`);
  }

  const review = `${ending}, without a result. That earned 0, but may be the script's fault.${stderrOf(run)}`;
  const end = runEnd(run, job.limits);
  if (end.kind !== 'exited') {
    // A report that could not be read may hold hidden tests.
    const shown = item.report && !item.report.file ? {} : await printedSoFar(project, ran);
    return { ...measured(0, { kind: 'script-stopped', end }, { shown }), review };
  }
  if (item.report) return { ...measured(0, { kind: 'tests-cut-short' }), review };
  const signal = Object.entries(constants.signals).find(([, number]) => number === end.status - SIGNALLED)?.[0];
  if (signal) {
    const shown = await printedSoFar(project, ran);
    return { ...measured(0, { kind: 'script-stopped', end: { kind: 'crashed', signal } }, { shown }), review };
  }
  const shown = run.stdout.length > 0 ? { stdout: bothEnds(run.stdout.toString()) } : {};
  return { ...measured(0, { kind: 'no-score-printed' }, { shown }), review };
}

async function printedSoFar({ sandbox }: Project, { job, run }: JobRun) {
  return endOfOutput(await outputSoFar(sandbox, { job: { ...job, env: { PYTHONUNBUFFERED: '1', ...job.env } }, run }));
}

function withFullMarks(found: Measured, { fullMarks: needed, score: pattern }: Script): Measured {
  const { fraction: score, measured } = found;
  if (needed === undefined || score === 1) return found;
  // In binary, seven tenths can add up to a hair under 0.7.
  const isReached = score > needed - 1e-9;
  return {
    ...found,
    fraction: isReached ? 1 : score / needed,
    measured: { ...measured, shown: { ...measured.shown, fullMarks: { score, needed, isReached } } },
    // A doubt about a driver's score is that it is too high.
    review: isReached && !pattern ? undefined : found.review,
  };
}
