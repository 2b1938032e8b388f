/** Proves an assignment before students see it. */

import { type Assignment, isJudged, isVisible, itemsOf, programsOf } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { listOf } from '../core/text.js';
import type { Chat } from '../model/chat.js';
import type { Services } from '../pipeline/assessment.js';
import type { OpenSandbox } from '../sandbox/sandbox.js';
import { checkBuilds } from './builds.js';
import { checkCapacity } from './capacity.js';
import { checkCitations } from './citations.js';
import { checkContainment } from './containment.js';
import { checkGenerators } from './generators.js';
import { checkGrowthItems } from './growth.js';
import { checkVerdicts, gradeOwnWork } from './judged-items.js';
import { checkLinters } from './linters.js';
import { checkStarter, checkTests, checkUnwitnessed } from './measured-items.js';
import { checkMistakes } from './mistakes.js';
import { checkForDefects } from './rubric-defects.js';
import { checkSkeleton } from './skeleton.js';
import { checkSuites } from './suites.js';
import { type Remark, warning } from './trial.js';

/** `whyNoModel`, where given, is why the model is left out. */
export async function check(
  assignment: Assignment,
  services: Services & { sandbox: OpenSandbox },
  whyNoModel?: string,
): Promise<Remark[]> {
  const { solutionPath } = assignment;
  const hasCode = programsOf(assignment).length > 0;
  const unproven = hasCode
    ? [warning('The rubric names no "solution", so nothing shows that its tests can be passed.')]
    : [];
  // First, so that no deadline of a trial waits for the index.
  const citations = await checkCitations(assignment, services);
  // Where code cannot be contained, the trial of the solution says so.
  const containment = hasCode && (await services.sandbox.containment().catch(() => undefined));
  const remarks = [
    ...checkWording(assignment),
    ...(containment ? checkContainment(assignment, containment) : []),
    ...(solutionPath && containment ? await checkBuilds(assignment, solutionPath, services.sandbox) : []),
    ...(containment ? await checkLinters(assignment, services.sandbox) : []),
    ...(solutionPath ? await checkTests(assignment, solutionPath, services) : unproven),
    ...(await checkSuites(assignment, services.sandbox)),
    ...(solutionPath ? [] : checkUnwitnessed(assignment)),
    ...(await checkStarter(assignment, services)),
    ...(await checkMistakes(assignment, services.sandbox)),
    ...(await checkGenerators(assignment, services.sandbox)),
    ...(await checkGrowthItems(assignment, services.sandbox)),
    ...citations,
  ];
  if (!itemsOf(assignment).some(isJudged) || remarks.some(({ level }) => level === 'fault')) return remarks;

  // The prompts are still built, to count their tokens.
  const absent: Chat = {
    identity: services.chat.identity,
    complete: () => Promise.reject(new GraderFault(whyNoModel)),
  };
  const tried = whyNoModel ? { ...services, chat: absent } : services;
  const own = await gradeOwnWork(assignment, tried);
  const verdicts = whyNoModel
    ? [warning(`The model was not tried. ${whyNoModel}`), ...(await checkSkeleton(assignment, tried))]
    : await checkVerdicts(assignment, own, tried);
  const defects = whyNoModel ? [] : await checkForDefects(assignment, services);
  return [...remarks, ...verdicts, ...defects, ...checkCapacity(assignment, services.chat.identity.provider, own)];
}

function checkWording(assignment: Assignment): Remark[] {
  const items = itemsOf(assignment);
  const blind = items.filter(
    (item) =>
      'comments' in item &&
      !item.comments &&
      /\bcomment|\bdocument(ed|ation)/i.test([item.ask, ...item.levels.map(({ when }) => when)].join(' ')),
  );
  const hidden = items.filter((item) => !isVisible(item)).map(({ id }) => `"${id}"`);
  const warnings = blind.map(
    ({ id }) => `"${id}" seems to be about comments, which the model cannot see. Add "comments: true".`,
  );
  const are = hidden.length > 1 ? 'are' : 'is';
  if (hidden.length > 0)
    warnings.push(`While ${listOf(hidden)} ${are} hidden, Gradescope hides the total from students too.`);
  return warnings.map(warning);
}
