/** Proves an assignment before students see it. */
import { type Assignment, isJudged, isVisible, itemsOf, programsOf } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { listOf } from '../core/text.js';
import type { Chat } from '../model/chat.js';
import type { Services } from '../pipeline/grading.js';
import { checkCapacity } from './capacity.js';
import { checkRetrieval, checkVerdicts, gradeOwnWork } from './judged-items.js';
import { checkTests } from './measured-items.js';
import { fault, type Remark, warning } from './trial.js';

/** `whyNoModel`, where given, is why the model is left out. */
export async function check(assignment: Assignment, services: Services, whyNoModel?: string): Promise<Remark[]> {
  const { solutionPath } = assignment;
  const unproven =
    programsOf(assignment).length > 0
      ? [warning('The rubric names no "solution", so nothing shows that its tests can be passed.')]
      : [];
  const remarks = [
    ...checkWording(assignment),
    ...(solutionPath ? await checkTests(assignment, solutionPath, services) : unproven),
  ];
  if (!itemsOf(assignment).some(isJudged) || remarks.some(({ level }) => level === 'fault')) return remarks;

  try {
    remarks.push(...(await checkRetrieval(assignment, services)));
  } catch (error) {
    if (!(error instanceof GraderFault)) throw error;
    return [...remarks, fault(error.message)];
  }
  // The prompts are still built, to count their tokens.
  const absent: Chat = {
    identity: services.chat.identity,
    complete: () => Promise.reject(new GraderFault(whyNoModel)),
  };
  const own = await gradeOwnWork(assignment, whyNoModel ? { ...services, chat: absent } : services);
  const verdicts = whyNoModel
    ? [warning(`The model was not tried. ${whyNoModel}`)]
    : await checkVerdicts(assignment, own, services);
  return [...remarks, ...verdicts, ...checkCapacity(assignment, services.chat.identity.provider, own)];
}

function checkWording(assignment: Assignment): Remark[] {
  const items = itemsOf(assignment);
  const blind = items.filter(
    (item) =>
      item.kind === 'judge' &&
      !item.comments &&
      /\bcomment|\bdocument(ed|ation)/i.test([item.ask, ...item.levels.map(({ when }) => when)].join(' ')),
  );
  const hidden = items.filter((item) => !isVisible(item)).map(({ id }) => `"${id}"`);
  return [
    ...blind.map(({ id }) =>
      warning(`"${id}" seems to be about comments, which the model cannot see. Add "comments: true".`),
    ),
    ...(hidden.length > 0
      ? [
          warning(
            `While ${listOf(hidden)} ${hidden.length > 1 ? 'are' : 'is'} hidden, Gradescope hides the total from students too.`,
          ),
        ]
      : []),
  ];
}
