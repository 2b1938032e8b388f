/** Proposes criteria from the statement and the solution. What can be tried on the solution is, before it is offered. */

import * as z from 'zod';
import { type Assignment, itemsOf } from '../assignment/assignment.js';
import type { Services } from '../pipeline/assessment.js';
import { freshId, propose, rubricText } from './draft-text.js';
import { openSolution, RuleProposal, TestsProposal } from './proposed-checks.js';

const Proposal = z.object({
  tests: TestsProposal,
  rule: RuleProposal,
  judged: z.array(
    z.object({
      criterion: z.string(),
      title: z.string(),
      ask: z.string(),
      about_comments: z.boolean(),
      why: z.string(),
    }),
  ),
});

const SYSTEM = `You help an instructor of C or C++ to write a rubric. Prefer a test or a rule wherever one can decide. Reply with one JSON object:
- "tests": 4 to 8 cases, each with a short "name" and the exact "stdin" to give the program. Cover ordinary input and the edge cases that the statement allows.
- "rule": only what the statement demands in so many words. "forbid" and "require" list names of functions; "forbid_constructs" and "require_constructs" list any of goto, globals, recursion and loops. Lists may be empty.
- "judged": 2 to 5 items that no test or rule can decide. Each has a "criterion" (Code quality, Readability or Efficiency), a short "title", an "ask" that is one checkable statement that is true of good work, "about_comments", and "why" it is worth asking.`;

/** With only met and unmet, one slip costs the whole item. */
const LEVELS = [
  { name: 'met', credit: 1, when: 'It holds throughout.' },
  { name: 'partly met', credit: 0.5, when: 'It mostly holds, with one or two lapses.' },
  { name: 'unmet', credit: 0, when: 'It mostly does not hold, or there is too little code to tell.' },
];

const MOST_JUDGED = 8;

/** `assignment` has a statement, a solution and a compile item. `head` is the rest of the rubric, as it will be written. */
export async function draft(assignment: Assignment, head: object, services: Services): Promise<string> {
  const request = { system: SYSTEM, task: 'Propose the rubric.', parts: { 'The statement': assignment.statementText } };
  const proposal = await propose(assignment, request, Proposal, services);
  const solution = await openSolution(assignment, services.sandbox);
  const cases = await solution.casesFor(proposal.tests);
  const { kept: rule } = await solution.ruleFor(proposal.rule);

  const notes = new Map([
    ['builds', 'A warning fails this item alone.'],
    ['tests', "The inputs are the model's, and the outputs are your solution's."],
    ['rules', 'Your solution keeps to these.'],
  ]);
  const tests = cases.length > 0 ? [{ id: 'tests', kind: 'io', title: 'Tests', weight: 5, cases }] : [];
  const builds = { id: 'builds', kind: 'compile', title: 'Compiles without warnings', warnings: 'deny' };
  const criteria = new Map<string, object[]>([['Correctness', [builds, ...tests]]]);
  const add = (name: string, item: object) => criteria.set(name, [...(criteria.get(name) ?? []), item]);
  if (Object.keys(rule).length > 0)
    add('Code quality', { id: 'rules', kind: 'rule', title: 'Keeps to the rules', ...rule });
  const judged = proposal.judged.filter((item) => item.ask.trim()).slice(0, MOST_JUDGED);
  for (const { criterion, title, ask, about_comments, why } of judged) {
    const id = freshId(title, (each) => notes.has(each) || itemsOf(assignment).some((item) => item.id === each));
    notes.set(id, why);
    add(criterion.trim() || 'Code quality', {
      id,
      kind: 'judge',
      title: title.trim() || id,
      ask,
      ...(tests.length > 0 && { requires: [{ id: 'tests', min: 0.5 }] }),
      levels: LEVELS,
      ...(about_comments && { comments: true }),
    });
  }

  const priced = [...criteria].map(([name, items], at) => ({ name, points: at === 0 ? 12 : 2 * items.length, items }));
  const preface = `Drafted by ${services.chat.identity.name}. Read every item, set the points, and run \`rubricate check\`.`;
  return rubricText({ ...head, criteria: priced }, [preface], notes);
}
