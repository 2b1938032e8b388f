import type { Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { outputSoFar } from '../faults/second-run.js';
import type { Run } from '../sandbox/run.js';
import { endingForStaff, type RunEnd, runEnd } from '../toolchain/endings.js';
import { EXECUTABLE, type Project } from '../toolchain/project.js';
import { type JobRun, runJob } from '../toolchain/run-case.js';
import { notBuilt } from './compile.js';
import { type Measured, measured } from './measured.js';
import { readReportedScore, scored } from './reported-score.js';
import { FORMATS, gradeReport } from './reports/grade.js';
import { endOfOutput, messageIn, stderrOf } from './reports/printed.js';

export type ScriptHeadline =
  | { kind: 'scored'; passed: 'fully' | 'partly' | 'no' }
  | { kind: 'tests-cut-short' }
  | { kind: 'script-stopped'; end: RunEnd };

/** What a shell answers when a command is not there, or cannot be executed. */
const NOT_STARTED = [126, 127];

type Script = Item<'script'>;

export async function checkScript(item: Script, project: Project): Promise<Measured> {
  const { output, diagnostics } = await project.executable('plain');
  const files = new Map([...project.files, ...(await project.built('plain')), ...item.support]);
  // A file of the student's must not stand in for a report that the script never wrote.
  if (item.report?.file) files.delete(item.report.file);
  const ran = await runJob(project.sandbox, {
    command: item.command,
    files,
    env: item.report ? { PYTHONUNBUFFERED: '1', ...item.env } : item.env,
    collect: item.report?.file ? [item.report.file] : [],
    limits: item.limits,
    tool: true,
  });

  const { run } = ran;
  const graded = item.report && (await gradeReport(item.report, project, ran));
  if (graded) return withFullMarks(graded, item);
  if (run.ending.kind !== 'exit') return stopped(project, ran);
  if (NOT_STARTED.includes(run.ending.status)) {
    const names = [EXECUTABLE, project.program.make?.program ?? []].flat();
    if (!output && names.some((name) => run.stderr.includes(name))) return notBuilt(diagnostics, project, 'script');
    throw new GraderFault(`The script could not start a command. Check "support" and "packages".${stderrOf(run)}`);
  }
  if (!item.report) return withFullMarks(gradeScore(run), item);

  const review = `The script's ${item.report.file ?? 'output'} is not ${FORMATS[item.report.format].name}. That earned 0, but may be the script's fault.${stderrOf(run)}`;
  if (!output && diagnostics.every(({ undefinedName }) => undefinedName !== 'main'))
    return notBuilt(diagnostics, project, 'tests');
  return { ...measured(0, { kind: 'tests-cut-short' }, { shown: endOfOutput(run.stdout) }), review };
}

function gradeScore(run: Run): Measured {
  const { score, message, leaderboard, isStated } = readReportedScore(run, 'The script');
  const mayBeBroken = score < 1 && run.stderr.length > 0 && (!message || !isStated || score === 0);
  return {
    ...measured(score, scored(score), { shown: messageIn(message) }),
    review: mayBeBroken ? `The script did not pass.${stderrOf(run)}` : undefined,
    ...(leaderboard && { leaderboard }),
  };
}

async function stopped({ sandbox }: Project, { job, run }: JobRun): Promise<Measured> {
  const stdout = await outputSoFar(sandbox, { job: { ...job, env: { PYTHONUNBUFFERED: '1', ...job.env } }, run });
  return {
    ...measured(0, { kind: 'script-stopped', end: runEnd(run, job.limits) }, { shown: endOfOutput(stdout) }),
    review: `The script ${endingForStaff(run, job.limits)}. That earned 0, but may be the script's fault.${stderrOf(run)}`,
  };
}

function withFullMarks(found: Measured, { fullMarks: needed }: Script): Measured {
  const { fraction: score, measured } = found;
  if (needed === undefined || score === 1) return found;
  // In binary, seven tenths can add up to a hair under 0.7.
  const isReached = score > needed - 1e-9;
  return {
    ...found,
    fraction: isReached ? 1 : score / needed,
    measured: { ...measured, shown: { ...measured.shown, fullMarks: { score, needed, isReached } } },
    review: isReached ? undefined : found.review,
  };
}
