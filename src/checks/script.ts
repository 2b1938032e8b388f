import type { Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { type Block, type Graded, listing, prose } from '../core/finding.js';
import { excerpt } from '../core/text.js';
import { decodeText } from '../documents/decode.js';
import { exitedWith, type Job, type Run } from '../sandbox/run.js';
import { describeEnding } from '../toolchain/endings.js';
import { runAsBuilt } from '../toolchain/faults/course-sanitizers.js';
import { outputSoFar } from '../toolchain/faults/explain.js';
import { EXECUTABLE, type Project } from '../toolchain/project.js';
import { notBuilt } from './compile.js';
import { readReportedScore } from './reported-score.js';
import type { Report } from './reports/report.js';
import { tally, verdict } from './tally.js';

/** What a shell answers when a command is not there, or cannot be executed. */
const NOT_STARTED = [126, 127];

const FORMATS = {
  tap: { load: () => import('./reports/tap.js'), name: 'TAP with a plan, such as "1..5"' },
  junit: { load: () => import('./reports/junit.js'), name: 'JUnit XML' },
  gradescope: { load: () => import('./reports/gradescope.js'), name: "Gradescope's results.json" },
};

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

/** Resolves to nothing where there is no whole report. */
async function gradeReport(
  wanted: NonNullable<Script['report']>,
  project: Project,
  job: Job,
  first: Run,
): Promise<Graded | undefined> {
  const { read } = await FORMATS[wanted.format].load();
  const reportOf = ({ files, stdout }: Run): Report | undefined =>
    read(decodeText((wanted.file ? files.get(wanted.file) : stdout) ?? Buffer.alloc(0)), wanted.outOf);
  let [run, report] = [first, reportOf(first)];
  // A test program that crashes or hangs takes the results in its buffer with it.
  if (wanted.format === 'tap' && (!report || report.isCutShort) && !exitedWith(run, 0)) {
    run = await project.sandbox.run({ ...job, unbuffered: true });
    report = reportOf(run);
  }
  if (!report) return undefined;
  const { tests, fraction, leaderboard } = report;
  if (tests.length === 0 && fraction === undefined)
    throw new GraderFault(`The script's report holds no test that ran.${stderrOf(run)}`);

  const results = tests.map(({ name, weight, credit, message }) => ({
    name,
    weight,
    failure:
      credit < 1
        ? {
            summary: credit > 0 ? 'It passed in part.' : '',
            credit,
            fact: excerpt(message, 2),
            details: () => says(message),
          }
        : undefined,
  }));
  const { what } = describeEnding(run.ending, job.limits);
  // A fault found at the very end, such as a leak, shows in the exit status alone.
  if (fraction === undefined && !exitedWith(run, 0) && results.every(({ failure }) => !failure)) {
    results.push({
      name: 'the end of the tests',
      weight: 1,
      failure: { summary: `The run ${what}.`, credit: 0, fact: '', details: () => [] },
    });
  }
  const tallied =
    results.length > 0 ? await tally(results, 'test') : verdict(false, `The check gave ${percent(fraction ?? 0)}.`);
  const isSuspect =
    run.ending.kind !== 'exit' || report.isCutShort || ((fraction ?? tallied.fraction) === 0 && run.stderr.length > 0);
  return {
    ...tallied,
    fraction: fraction ?? tallied.fraction,
    feedback: [...tallied.feedback, ...(run.ending.kind === 'exit' ? [] : [prose(`The check of your code ${what}.`)])],
    review: isSuspect ? `The script ${what}${report.isCutShort ? ', before all its tests had reported' : ''}.${stderrOf(run)}` : undefined,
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
  const feedback = [prose(fraction === 1 ? `Passed. ${standing}` : standing), ...graded.feedback.slice(isBare ? 1 : 0)];
  return {
    ...graded,
    fraction,
    feedback,
    facts: isBare ? standing : `${standing} ${graded.facts}`,
    review: fraction === 1 ? undefined : graded.review,
  };
}

const percent = (fraction: number) => `${Math.floor(fraction * 1000 + 1e-6) / 10}%`;
const says = (message: string): Block[] =>
  message.trim() ? [listing('The check says', excerpt(message.replaceAll('\r\n', '\n'), 40, 400))] : [];

/** The last lines are those that tell what went wrong. */
const endOf = (output: Buffer, lines = 8) =>
  excerpt(output.toString().trimEnd().split('\n').slice(-lines).join('\n'), lines, 300);
const stderrOf = ({ stderr }: Run) => (stderr.length > 0 ? ` Its standard error ends:\n${endOf(stderr)}` : '');
const printedSoFar = (stdout: Buffer): Block[] =>
  stdout.length > 0 ? [listing('The last that it printed', endOf(stdout, 20))] : [];
