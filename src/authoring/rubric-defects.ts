/** Asks the model about three defects of a judged item that only a reader can see. What it says is only a warning. */
import * as z from 'zod';
import {
  type Assignment,
  isJudged,
  isWritten,
  itemsOf,
  type JudgedItem,
  type Level,
} from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { shorten } from '../core/text.js';
import { askForProposal, proposalIn } from '../judge/proposal.js';
import type { Services } from '../pipeline/assessment.js';
import { ok, type Remark, warning } from './trial.js';

const DEFECTS = {
  'not-asked': {
    meaning: 'the criterion wants something that the question never asks for, so a complete answer could lose points',
    remark: 'wants something that students are not asked for',
  },
  'not-in-reference': {
    meaning: 'the reference does not show what the criterion wants',
    remark: 'wants something that your own answer does not show',
  },
  'levels-overlap': {
    meaning: "one piece of work could fit two of the criterion's levels",
    remark: 'has levels that overlap',
  },
};
type Defect = keyof typeof DEFECTS;

const SYSTEM =
  'You help an instructor to find defects in a rubric before students are graded by it. Report only the defects that you are asked about, and only where they are plainly there. Most criteria have none.';

/** Only what the item has is told, and only a defect that can be seen from that is asked about. */
function subjectOf({ solution }: Assignment, item: JudgedItem) {
  const described = (levels?: readonly Level[]) => levels?.map(({ name, when }) => ({ name, when }));
  const criteria = isWritten(item) ? item.criteria : [{ name: item.id, ask: item.ask, levels: item.levels }];
  const question = [item.statement, isWritten(item) && item.question].filter(Boolean).join('\n\n');
  const reference = (isWritten(item) ? item.reference : [...solution.values()].join('\n\n')) ?? '';
  const hasLevels = criteria.some(({ levels = [] }) => levels.length > 2 || levels.some(({ when }) => when));
  const defects: Defect[] = [];
  if (question) defects.push('not-asked');
  if (reference) defects.push('not-in-reference');
  if (hasLevels) defects.push('levels-overlap');
  return {
    question,
    reference,
    defects,
    criteria: criteria.map(({ name, ask, levels }) => ({ name, ask, levels: described(levels) })),
  };
}

async function defectsOf(assignment: Assignment, item: JudgedItem, services: Services): Promise<Remark[] | undefined> {
  const subject = subjectOf(assignment, item);
  const { question, reference, criteria, defects } = subject;
  if (criteria.length === 0 || defects.length === 0) return undefined;
  const names = criteria.map(({ name }) => name);
  const Reply = z.object({
    defects: z.array(z.object({ criterion: z.enum(names), why: z.string(), defect: z.enum(defects) })),
  });
  const material = [
    question && `# The question\n${question}`,
    reference && `# The reference\n${reference}`,
    `# The criteria\n${JSON.stringify(criteria)}`,
  ];
  const task = [
    'List the defects of these criteria, as {"defects": [{"criterion": its name, "why": one sentence, "defect": ...}]}. A defect is one of:',
    ...defects.map((defect) => `- "${defect}": ${DEFECTS[defect].meaning}.`),
    // Or every item about style would be reported.
    ...(isWritten(item) ? [] : ['Good style and sound practice go without asking.']),
  ].join('\n');
  const asker = { ...services, maxAttempts: assignment.model.max_attempts };
  try {
    const finding = await askForProposal({ id: item.id, subject, system: SYSTEM, material, task }, Reply, asker);
    const found = new Map(proposalIn(finding, Reply).defects.map((each) => [`${each.defect} ${each.criterion}`, each]));
    return [...found.values()].map(({ criterion, defect, why }) => {
      const what = isWritten(item) ? `the criterion "${criterion}" of "${item.id}"` : `"${item.id}"`;
      return warning(`The model thinks that ${what} ${DEFECTS[defect].remark}. ${shorten(why, 400)}`);
    });
  } catch (error) {
    if (!(error instanceof GraderFault)) throw error;
    return [warning(`"${item.id}" could not be read for defects. ${error.message}`)];
  }
}

export async function checkForDefects(assignment: Assignment, services: Services): Promise<Remark[]> {
  const read = await Promise.all(
    itemsOf(assignment)
      .filter(isJudged)
      .map((item) => defectsOf(assignment, item, services)),
  );
  const remarks = read.flatMap((each) => each ?? []);
  return remarks.length === 0 && read.some(Boolean)
    ? [ok('The model sees no defect in the criteria and their levels.')]
    : remarks;
}
