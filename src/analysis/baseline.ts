/** What a rubric is measured against: one generic prompt, for one overall score. */

import { type Assignment, type Item, isJudged, itemsOf } from '../assignment/assignment.js';
import type { Plan } from '../class/regrade.js';
import { sha256 } from '../core/hash.js';
import { DATA_BLOCK_RULE } from '../judge/data-block.js';
import { judge } from '../judge/judge.js';
import { textQuestion } from '../judge/text-question.js';
import { secondsFor } from '../pipeline/assess.js';
import { Assessment, NO_PRIOR } from '../pipeline/assessment.js';
import { takeIn } from '../pipeline/intake.js';
import { gatherMaterial } from '../pipeline/material.js';
import { maximumOf } from '../policy/score.js';

export function baselineOf(assignment: Assignment): Pick<Plan, 'assignment' | 'method'> {
  const tasks = itemsOf(assignment)
    .filter(isJudged)
    .flatMap((item) => [item.statement, item.kind === 'text' && item.question]);
  const prompt = [
    "You are a teaching assistant in a programming course. Grade the student's work on this assignment:",
    ...new Set(tasks.filter(Boolean)),
    DATA_BLOCK_RULE,
    'Reply with one JSON object: "criteria" is [], "pass" is whether the work is acceptable, "score" is your overall grade from 0 to 1, and "feedback" is a sentence for the student.',
  ].join('\n\n');
  const item: Item<'text'> = {
    id: 'overall',
    kind: 'text',
    title: 'Overall',
    weight: 1,
    visibility: 'visible',
    hint: undefined,
    requires: [],
    file: '',
    prompt,
    criteria: [],
    scoring: 'model',
    feedback: true,
  };
  const definition = sha256(prompt);
  const points = maximumOf(assignment.criteria);
  return {
    assignment: {
      ...assignment,
      overrides: [],
      definitions: new Map([[item.id, definition]]),
      criteria: [{ name: 'Overall', points, type: 'normal', items: [item] }],
    },
    async method(_, submission, services, prior = NO_PRIOR) {
      const intake = await takeIn(assignment, submission.path, services.sandbox);
      const { record, asker } = new Assessment(assignment, submission, intake, services, prior);
      record.flags = [];
      record.findings.clear();
      const { wholeWork, redactor } = await gatherMaterial(assignment, submission.people, intake, () => undefined);
      const question = textQuestion(item.id, item, wholeWork(), {
        feedback: assignment.feedback,
        background: '',
        redactor,
      });
      record.seconds.asking = await secondsFor(async () => {
        const [finding] =
          'state' in question
            ? [{ ...question, id: item.id, key: '' }]
            : await judge([question], { ...asker, votes: 1 });
        if (finding) record.findings.set(item.id, { ...finding, definition });
      });
      return record;
    },
  };
}
