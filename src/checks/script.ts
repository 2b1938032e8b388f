import type { Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { type Graded, prose } from '../core/finding.js';
import { runAsBuilt } from '../faults/course-sanitizers.js';
import { outputSoFar } from '../faults/explain.js';
import type { Job, Run } from '../sandbox/run.js';
import { describeEnding } from '../toolchain/endings.js';
import { EXECUTABLE, type Project } from '../toolchain/project.js';
import { notBuilt } from './compile.js';
import { readReportedScore } from './reported-score.js';
import { FORMATS, gradeReport } from './reports/grade.js';
import { endOf, percent, printedSoFar, says, stderrOf } from './reports/wording.js';
import { verdict } from './tally.js';

/** What a shell answers when a command is not there, or cannot be executed. */
const NOT_STARTED = [126, 127];

type Script = Item<'script'>;

export async function checkScript(item: Script, project: Project): Promise<Graded> {
  const { output, diagnostics } = await project.executable('plain');
  const files = new Map([...project.files, ...(await project.built('plain')), ...item.support]);
  // A file of the student's must not stand in for a report that the script never wrote.
  if (item.report?.file) files.delete(item.report.file);
  const { job, run } = await runAsBuilt(project.sandbox, {
    command: item.command,
    files,
    env: item.report ? { PYTHONUNBUFFERED: '1', ...item.env } : item.env,
    collect: item.report?.file ? [item.report.file] : [],
    limits: item.limits,
    tool: true,
  });

  const graded = item.report && (await gradeReport(item.report, project, job, run));
  if (graded) return withFullMarks(graded, item);
  if (run.ending.kind !== 'exit') return stopped(project, job, run);
  if (NOT_STARTED.includes(run.ending.status)) {
    const names = [EXECUTABLE, project.program.make?.program ?? []].flat();
    if (!output && names.some((name) => run.stderr.includes(name)))
      return notBuilt(diagnostics, project, 'this check could not run');
    throw new GraderFault(`The script could not start a command. Check "support" and "packages". ${endOf(run.stderr)}`);
  }
  if (!item.report) return withFullMarks(gradeScore(run), item);

  const review = `The script's ${item.report.file ?? 'output'} is not ${FORMATS[item.report.format].name}. That earned 0, but may be the script's fault.${stderrOf(run)}`;
  if (!output && diagnostics.every(({ undefinedName }) => undefinedName !== 'main'))
    return notBuilt(diagnostics, project, 'these tests could not run');
  const headline =
    'The tests stopped before they had all run. The usual causes are a crash, and a call of exit in your code.';
  return { ...verdict(false, headline, printedSoFar(run.stdout)), review };
}

function gradeScore(run: Run): Graded {
  const { score, message, leaderboard, isStated } = readReportedScore(run, 'The script');
  const headline = score === 1 ? 'Passed.' : score > 0 ? 'Partly passed.' : 'Not passed.';
  const mayBeBroken = score < 1 && run.stderr.length > 0 && (!message || !isStated || score === 0);
  return {
    state: 'graded',
    fraction: score,
    feedback: [prose(headline), ...says(message)],
    facts: headline,
    review: mayBeBroken ? `The script did not pass.${stderrOf(run)}` : undefined,
    ...(leaderboard && { leaderboard }),
  };
}

async function stopped(project: Project, job: Job, run: Run): Promise<Graded> {
  const { what, causes } = describeEnding(run.ending, job.limits);
  const stdout = await outputSoFar(project.sandbox, { ...job, env: { PYTHONUNBUFFERED: '1', ...job.env } }, run);
  return {
    ...verdict(false, `The check of your code ${what}.`, [...(causes ? [prose(causes)] : []), ...printedSoFar(stdout)]),
    review: `The script ${what}. That earned 0, but may be the script's fault.${stderrOf(run)}`,
  };
}

function withFullMarks(graded: Graded, { fullMarks }: Script): Graded {
  if (fullMarks === undefined || graded.fraction === 1) return graded;
  // In binary, seven tenths can add up to a hair under 0.7.
  const fraction = graded.fraction > fullMarks - 1e-9 ? 1 : graded.fraction / fullMarks;
  const standing = `Your result is ${percent(graded.fraction)}, and ${percent(fullMarks)} earns full marks.`;
  const isBare = !graded.cases;
  const feedback = [
    prose(fraction === 1 ? `Passed. ${standing}` : standing),
    ...(graded.feedback ?? []).slice(isBare ? 1 : 0),
  ];
  return {
    ...graded,
    fraction,
    feedback,
    facts: isBare ? standing : `${standing} ${graded.facts}`,
    review: fraction === 1 ? undefined : graded.review,
  };
}
