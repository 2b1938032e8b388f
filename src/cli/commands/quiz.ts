import type { Command } from 'commander';
import { withServices } from '../../api/services.js';
import { isForStaff, itemsOf } from '../../assignment/assignment.js';
import { groupBy } from '../../core/group.js';
import { listOf, plural } from '../../core/text.js';
import { wholeNumber } from '../class.js';
import { interruption } from '../exit.js';
import { setUp, withRubric } from '../options.js';
import { printLines } from '../run-summary.js';

interface Flags {
  rubric: string;
  questions: number;
  seed: number;
  sandbox: boolean;
}

export function addQuiz(program: Command): void {
  withRubric(program.command('quiz'))
    .description('write a page for each student with questions about their own program, and a key')
    .argument('<run>', 'the --out folder of a regrade')
    .option('--questions <count>', 'for each student', wholeNumber, 3)
    .option('--seed <number>', 'another number gives other questions', wholeNumber, 1)
    .option('--no-sandbox', 'run student code with all of your rights')
    .action(run);
}

async function run(folder: string, { questions: count, seed, sandbox, ...flags }: Flags): Promise<void> {
  const { assignmentForRun } = await import('../../class/rescore.js');
  const { quizFiles, writeQuiz } = await import('../../quiz/class-quiz.js');
  const { SHORTFALLS } = await import('../../quiz/pages.js');
  const setup = await setUp(flags);
  const assignment = await assignmentForRun(setup.assignment, folder);
  const quizzes = await withServices(setup, { secrets: [folder], sandbox, signal: interruption() }, (services) =>
    writeQuiz(folder, { assignment, count, seed }, { ...services, progress: setup.progress }),
  );
  const short = quizzes.flatMap(({ name, questions, shortfall }) => {
    const lack = questions.length > 0 ? 'Fewer questions' : 'No fair question';
    return shortfall ? { name, why: `${lack}, since ${SHORTFALLS[shortfall]}` } : [];
  });
  const { sheets, key } = quizFiles(folder);
  printLines([
    `${quizzes.length - short.length} of ${plural(quizzes.length, 'submission')} got ${plural(count, 'question')}. Print ${sheets}, and keep ${key} for staff.`,
    ...[...groupBy(short, ({ why }) => why)].map(
      ([why, some]) =>
        `${why}: ${listOf(
          some.map(({ name }) => name),
          50,
        )}.`,
    ),
    !itemsOf(assignment).some(isForStaff) && 'The quiz changes no grade. To count it, add a staff item to the rubric.',
  ]);
}
