/** What a rubric is measured against: one generic prompt about all of the work, for one overall score. */
import { type Assignment, type Item, isForStaff, isJudged, isWritten, itemsOf } from '../assignment/assignment.js';
import { loadItemBase } from '../assignment/fields.js';
import { loadWrittenTask, traits } from '../assignment/kinds/text.js';
import { sha256 } from '../core/hash.js';
import { DATA_BLOCK_RULE } from '../judge/data-block.js';
import { maximumOf } from '../policy/score.js';

export function baselineOf(assignment: Assignment): Assignment {
  const items = itemsOf(assignment).filter((item) => !isForStaff(item));
  const tasks = items.filter(isJudged).flatMap((item) => [item.statement, isWritten(item) && item.question]);
  const prompt = [
    "You are a teaching assistant in a programming course. Grade the student's work on this assignment:",
    ...new Set(tasks.filter(Boolean)),
    DATA_BLOCK_RULE,
    'Reply with one JSON object: "criteria" is [], "pass" is whether the work is acceptable, "score" is your overall grade from 0 to 1, and "feedback" is a sentence for the student.',
  ].join('\n\n');
  const item: Item<'text'> = {
    ...traits,
    ...loadItemBase({ id: 'overall', title: 'Overall', weight: 1, visibility: 'visible', requires: [] }),
    ...loadWrittenTask({ prompt, feedback: true }, String),
    kind: 'text',
    statement: undefined,
    program: (itemsOf(assignment)[0] as Item).program,
    reads: [...new Set(items.flatMap(({ reads }) => reads))],
    needs: {},
    asks: [prompt],
  };
  return {
    ...assignment,
    repair: undefined,
    model: { ...assignment.model, votes: 1 },
    definitions: new Map([[item.id, sha256(prompt)]]),
    criteria: [{ name: 'Overall', points: maximumOf(assignment.criteria), type: 'normal', items: [item] }],
  };
}
