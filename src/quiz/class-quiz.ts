/** The quiz for a whole run, and its three files. */
import { join } from 'node:path';
import PQueue from 'p-queue';
import { namesIn, readStudent } from '../class/run.js';
import { UsageError } from '../core/errors.js';
import { writeAtomically, writeJsonAtomically } from '../core/files.js';
import { refuseToOverwrite } from '../core/own-files.js';
import type { Progress } from '../core/progress.js';
import { hasGdb } from '../faults/gdb.js';
import { concurrentRuns } from '../sandbox/capacity.js';
import type { Sandbox } from '../sandbox/run.js';
import { quizInputs } from './inputs.js';
import { keyPage, quizPage } from './pages.js';
import { type Plan, type Quiz, quizFor } from './quiz.js';

interface Services {
  sandbox: Sandbox;
  signal: AbortSignal;
  progress: Progress;
}

export const quizFiles = (run: string) => ({
  sheets: join(run, 'quiz.html'),
  key: join(run, 'quiz-key.html'),
  data: join(run, 'quiz.json'),
});

export async function writeQuiz(run: string, plan: Omit<Plan, 'inputs'>, { sandbox, signal, progress }: Services) {
  const { assignment, count, seed } = plan;
  const files = quizFiles(run);
  await refuseToOverwrite(files.sheets, 'page');
  await refuseToOverwrite(files.key, 'page');
  await refuseToOverwrite(files.data, 'quiz');
  const inputs = quizInputs(assignment);
  if (inputs.length === 0)
    throw new UsageError(
      'A quiz needs a visible io case whose input is short enough to trace by hand: 40 characters at most, with no input file.',
    );
  if (!(await hasGdb(sandbox))) throw new UsageError('A quiz needs gdb. On Debian or Ubuntu: sudo apt-get install gdb');

  const names = namesIn(run);
  const bar = progress.bar('Asking', names.length, 'submissions');
  const queue = new PQueue({ concurrency: concurrentRuns() });
  let done = 0;
  const tasks = names.map((name) => async (): Promise<Quiz[]> => {
    signal.throwIfAborted();
    const student = await readStudent(run, name, assignment);
    const quiz = student && (await quizFor({ ...plan, inputs }, student, sandbox));
    done += 1;
    bar.update(done);
    return quiz ? [quiz] : [];
  });
  const made = await queue.addAll(tasks).finally(() => {
    queue.clear();
    bar.stop();
  });
  const quizzes = made.flat();
  signal.throwIfAborted();

  const title = assignment.title ?? '';
  await writeAtomically(files.sheets, quizPage(title, quizzes));
  await writeAtomically(files.key, keyPage(title, quizzes, count));
  const students = quizzes.map(({ name, questions, shortfall }) => ({
    submission: name,
    questions: questions.map(({ isCounter: _, ...kept }) => kept),
    shortfall,
  }));
  await writeJsonAtomically(files.data, { version: 1, seed, students });
  return quizzes;
}
