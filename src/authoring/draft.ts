/** Proposes criteria from the statement and the solution. What can be tried on the solution is, before it is offered. */

import { Document, isMap, isSeq } from 'yaml';
import * as z from 'zod';
import { type Assignment, type Item, type ItemDetails, itemsOf } from '../assignment/assignment.js';
import { CourseFiles } from '../assignment/course-files.js';
import { loadIoCases } from '../assignment/kinds/io-cases.js';
import { DEFAULT_LIMITS } from '../assignment/run-settings.js';
import { checkRule } from '../checks/rule.js';
import { UsageError } from '../core/errors.js';
import { askForProposal, proposalIn } from '../judge/proposal.js';
import type { Services } from '../pipeline/assessment.js';
import { takeIn } from '../pipeline/intake.js';
import type { Project } from '../toolchain/project.js';
import { solutionOutput } from './expected-outputs.js';

const names = z.array(z.string());
const constructs = z.array(z.enum(['goto', 'globals', 'recursion', 'loops']));
const Proposal = z.object({
  tests: z.array(z.object({ name: z.string(), stdin: z.string() })),
  rule: z.object({ forbid: names, require: names, forbid_constructs: constructs, require_constructs: constructs }),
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
type Proposal = z.infer<typeof Proposal>;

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

const MOST = { tests: 12, judged: 8 };

/** `assignment` has a statement, a solution and a compile item. `head` is the rest of the rubric, as it will be written. */
export async function draft(
  assignment: Assignment,
  statement: string,
  head: object,
  services: Services,
): Promise<string> {
  const [first] = itemsOf(assignment).filter((item) => item.kind === 'compile');
  if (!first || !assignment.solutionPath) throw new UsageError('draft needs a solution.');
  const proposal = await propose(assignment, statement, services);
  const project = (await takeIn(assignment, assignment.solutionPath, services.sandbox)).project(first.program);
  const cases = await casesFor(proposal, project);
  const rule = await ruleFor(proposal, { ...first, kind: 'rule' }, project);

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
  const judged = proposal.judged.filter((item) => item.ask.trim()).slice(0, MOST.judged);
  for (const { criterion, title, ask, about_comments, why } of judged) {
    const words = title.toLowerCase().match(/[a-z\d]+/g) ?? ['item'];
    let id = words.slice(0, 3).join('-');
    while (notes.has(id)) id += '-2';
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
  const document = new Document({ ...head, criteria: priced }, { aliasDuplicateObjects: false });
  document.commentBefore = ` Drafted by ${services.chat.identity.name}. Read every item, set the points, and run \`rubricate check\`.`;
  for (const index of priced.keys()) {
    const items = document.getIn(['criteria', index, 'items']);
    for (const item of isSeq(items) ? items.items.filter(isMap) : [])
      item.commentBefore = ` ${notes.get(`${item.get('id')}`)?.replace(/[\s\p{Cc}]+/gu, ' ')}`;
  }
  return document.toString({ lineWidth: 120 });
}

async function propose(assignment: Assignment, statement: string, services: Services): Promise<Proposal> {
  const code = [...assignment.solution].map(([path, source]) => `File ${path}\n${source}`).join('\n\n');
  const material = [`# The statement\n${statement}`, `# The solution\n${code}`];
  const prompt = { id: 'draft', subject: material, system: SYSTEM, material, task: 'Propose the rubric.' };
  const asker = { ...services, maxAttempts: assignment.model.max_attempts };
  return proposalIn(await askForProposal(prompt, Proposal, asker), Proposal);
}

/** An input on which the solution fails is one that the statement does not allow. */
async function casesFor({ tests }: Proposal, project: Project) {
  const written = tests.slice(0, MOST.tests).map((test) => ({ ...test, weight: 1 }));
  const cases = loadIoCases({ cases: written }, [], new CourseFiles('', {})).map(async (ioCase, index) => {
    const { name, stdin } = ioCase;
    const stdout = await solutionOutput(project, { limits: DEFAULT_LIMITS }, ioCase).catch(() => undefined);
    return stdout ? { name: name.trim() || `case ${index + 1}`, stdin: `${stdin}`, stdout: `${stdout}` } : [];
  });
  return (await Promise.all(cases)).flat();
}

/** Each entry that the solution itself keeps to. */
async function ruleFor({ rule }: Proposal, base: Omit<Item<'rule'>, keyof ItemDetails['rule']>, project: Project) {
  const empty = { forbid: [], require: [], forbid_headers: [], forbid_constructs: [], require_constructs: [] };
  const kept: Record<string, string[]> = {};
  for (const [key, entries] of Object.entries(rule)) {
    for (const entry of new Set(entries.filter((name) => /^[A-Za-z_]\w*$/.test(name)))) {
      if ((await checkRule({ ...base, ...empty, [key]: [entry] }, project)).fraction === 1)
        kept[key] = [...(kept[key] ?? []), entry];
    }
  }
  return kept;
}
