/** One student's questions about their own program. Every answer was read from a run. */
import type { Assignment } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { groupBy } from '../core/group.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { takeIn } from '../pipeline/intake.js';
import { recordOf } from '../report/audit.js';
import type { Student } from '../report/class/student.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Project } from '../toolchain/project.js';
import { choose, isGuessable } from './choose.js';
import type { QuizInput } from './inputs.js';
import { type Question, questionsAbout } from './questions.js';
import { hasUnsequencedChange, isDefined, type Recording, record } from './recording.js';
import { outlineOf, ownSources } from './stops.js';

export interface Plan {
  assignment: Assignment;
  inputs: readonly QuizInput[];
  count: number;
  seed: number;
}

/** Why a student has fewer questions than the others. */
export type Shortfall = 'not-built' | 'not-run' | 'unrepeatable' | 'undefined' | 'too-plain';

export interface Quiz extends Pick<Student, 'name' | 'people'> {
  sources: [string, string][];
  questions: Question[];
  shortfall?: Shortfall;
}

/** How many inputs each round tries. Most programs need only the first, and bold inputs come last. */
const ROUNDS = [2, 4, 10, 12];

type Chance = (subject: unknown) => number;
type Asked = Pick<Quiz, 'questions' | 'shortfall'>;

async function askAbout(project: Project, inputs: QuizInput[], count: number, chance: Chance): Promise<Asked> {
  const none = (shortfall: Shortfall) => ({ questions: [], shortfall });
  if (project.own.size === 0 || !(await project.executable('debug')).output) return none('not-built');
  const outline = await outlineOf(project);
  if (outline.isUnrepeatable) return none('unrepeatable');
  if (await hasUnsequencedChange(project)) return none('undefined');

  const left = inputs.toSorted(
    (a, b) => Number(a.isBold) - Number(b.isBold) || chance(a.ioCase.stdin) - chance(b.ioCase.stdin),
  );
  const found = new Map<Question, Recording>();
  const isSound = onceEach((recording: Recording) => isDefined(project, recording));
  let [questions, shortfall]: [Question[], Shortfall] = [[], 'too-plain'];
  for (const [round, size] of ROUNDS.entries()) {
    const tried = left.splice(0, size);
    if (tried.length === 0) break;
    const recordings = await record(project, outline, tried);
    if (!recordings) return { questions, shortfall: 'not-run' };
    if (recordings.every(({ meetsUnset }) => meetsUnset)) shortfall = 'undefined';
    for (const recording of recordings)
      for (const question of questionsAbout(recording, outline)) found.set(question, recording);
    // Only the runs that questions are chosen from go through the sanitizers.
    for (let isSettled = false; !isSettled; ) {
      questions = choose([...found.keys()], count, chance);
      isSettled = true;
      for (const recording of new Set(questions.flatMap((question) => found.get(question) ?? []))) {
        if (await isSound(recording)) continue;
        for (const [question, from] of found) if (from === recording) found.delete(question);
        [isSettled, shortfall] = [false, 'undefined'];
      }
    }
    if (questions.length === count && (round > 0 || !questions.some(isGuessable))) break;
  }
  return questions.length === count ? { questions } : { questions, shortfall };
}

/** Of several programs, it asks about the first that has questions enough. */
export async function quizFor({ assignment, inputs, count, seed }: Plan, student: Student, sandbox: Sandbox) {
  const { name, people, audit, sources } = student;
  const intake = await takeIn(assignment, recordOf(audit, sources), sandbox);
  const chance: Chance = (subject) => Number.parseInt(hashOf([seed, name, subject]).slice(0, 8), 16) / 2 ** 32;
  let best: Quiz | undefined;
  for (const [program, own] of groupBy(inputs, ({ item }) => item.program)) {
    const project = intake.project(program);
    const asked = await askAbout(project, own, count, chance).catch((error): Asked => {
      if (error instanceof GraderFault) return { questions: [], shortfall: 'not-run' };
      throw error;
    });
    if (!best || asked.questions.length > best.questions.length)
      best = { name, people, sources: ownSources(project), ...asked };
    if (!best.shortfall) break;
  }
  return best as Quiz;
}
