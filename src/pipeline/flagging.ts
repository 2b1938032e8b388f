/** Tells staff of a program that holds the visible cases' answers as constants. It changes no points. */
import { type Assignment, isVisible, itemsOf, type Program, programsOf } from '../assignment/assignment.js';
import type { Inquiry } from '../checks/witness.js';
import { GraderFault } from '../core/errors.js';
import { isCFile } from '../core/files.js';
import { onceEach } from '../core/once.js';
import { cluesIn, holdsAnswers, tokensHeld } from '../repair/held-answers.js';
import type { Project } from '../toolchain/project.js';
import type { Assessment } from './assessment.js';
import { answerFor } from './witness.js';

const REASON =
  "The program seems to hold the visible cases' answers as constants, and may not compute them. Its points are unchanged.";

const ioItemsOf = (assignment: Assignment, program: Program) =>
  itemsOf(assignment).flatMap((item) => (item.kind === 'io' && item.program === program ? item : []));

const cluesFor = onceEach((assignment: Assignment) =>
  onceEach((program: Program) =>
    cluesIn(ioItemsOf(assignment, program).flatMap((item) => (isVisible(item) ? item.cases : []))),
  ),
);

const textsOf = ({ own }: Project) =>
  [...own].flatMap(([path, bytes]) => (isCFile(path) ? bytes.toString('latin1') : []));

/** Which of the visible cases' words and numbers a right program holds too. The zip learns no more of the solution. */
export const constantInquiries = (assignment: Assignment): Inquiry<string[]>[] =>
  programsOf(assignment).map((program, index) => ({
    name: `constants ${index + 1}`,
    items: ioItemsOf(assignment, program).flatMap((item) => (isVisible(item) ? item.id : [])),
    program,
    observe: async (solution) =>
      solution.own.size > 0 ? tokensHeld(cluesFor(assignment)(program), textsOf(solution)) : undefined,
  }));

/** Of the program as handed in, or of a version of it. */
export async function holdsVisibleAnswers({ assignment, services }: Assessment, project: Project): Promise<boolean> {
  const clues = cluesFor(assignment)(project.program);
  const handedOut = tokensHeld(clues, assignment.starter.values());
  const sources = textsOf(project);
  // The solution can only clear a program, so it is asked about none that is clear without it.
  if (!holdsAnswers(clues, sources, handedOut, true)) return false;
  const needed = await answerFor(assignment, services.sandbox, constantInquiries, project.program).catch((error) => {
    if (!(error instanceof GraderFault)) throw error;
    return undefined;
  });
  return holdsAnswers(clues, sources, [...handedOut, ...(needed ?? [])], needed !== undefined);
}

export async function flagHeldAnswers(assessment: Assessment): Promise<void> {
  const { assignment, intake, record } = assessment;
  for (const program of programsOf(assignment)) {
    const items = ioItemsOf(assignment, program);
    const [first] = items.filter(isVisible);
    const hidden = items.filter((item) => !isVisible(item)).map(({ id }) => record.findings.get(id));
    const passesHidden = hidden.length > 0 && hidden.every((each) => each?.state === 'graded' && each.fraction === 1);
    if (first && !passesHidden && (await holdsVisibleAnswers(assessment, intake.project(program))))
      record.flags.push({ id: first.id, reason: REASON });
  }
}
