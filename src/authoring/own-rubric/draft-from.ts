/** Turns the instructor's own rubric into ours. The model transcribes it, and code holds the result to the source. */
import { basename, dirname, join, relative } from 'node:path';
import fs from 'fs-extra';
import { type Assignment, itemsOf } from '../../assignment/assignment.js';
import { assignmentFrom } from '../../assignment/load.js';
import { decodeText } from '../../documents/decode.js';
import type { Services } from '../../pipeline/assessment.js';
import { toCents } from '../../policy/score.js';
import { freshId, propose, rubricText } from '../draft-text.js';
import { openSolution } from '../proposed-checks.js';
import type { Remark } from '../trial.js';
import { checkTotal, compare } from './compare.js';
import { type Draft, draftItem, type Means } from './items.js';
import { Proposal, type ProposedCriterion, type ProposedItem, SYSTEM } from './proposal.js';
import type { OwnRubric } from './source.js';

const MOST_REPLY_TOKENS = 12_000;

/** `head` is the rest of the rubric, as it will be written. A fault among the remarks is about the points. */
export async function draftFrom(
  assignment: Assignment,
  source: OwnRubric,
  head: object,
  services: Services,
): Promise<{ text: string; remarks: Remark[] }> {
  const configs = lintConfigs(assignment.folder);
  const tidy = configs.get('clang-tidy');
  const parts = {
    "The instructor's rubric": source.lines.map(({ text }) => text).join('\n'),
    'The statement': assignment.statementText,
    "The course's .clang-tidy": tidy && decodeText(await fs.readFile(join(assignment.folder, tidy))),
  };
  // The reply repeats the rubric, with keys around each part.
  const moreTokens = Math.min(MOST_REPLY_TOKENS, Math.ceil(parts["The instructor's rubric"].length / 2));
  const request = { system: SYSTEM, task: 'Transcribe the rubric.', parts, moreTokens };
  const proposed = (await propose(assignment, request, Proposal, services)).criteria;
  const means = { solution: await openSolution(assignment, services.sandbox), configs, tested: [] };
  const drafts = await draftItems(
    proposed,
    itemsOf(assignment).map(({ id }) => id),
    means,
  );

  const names = proposed.map(({ name }, at) => name.trim() || `Criterion ${at + 1}`);
  const criteria = proposed.map(({ points, type, items }, at) => ({
    name: names.indexOf(names[at] as string) === at ? names[at] : `${names[at]} (${at + 1})`,
    points: toCents(Math.abs(points)),
    ...(type !== 'normal' && { type }),
    items: items.map((item) => {
      const { id, keys } = drafts.get(item) as Draft;
      return { id, ...keys, ...(items.length > 1 && { weight: worthOf(item, proposed[at] as ProposedCriterion) }) };
    }),
  }));
  const notes = new Map([...drafts.values()].flatMap(({ id, note }) => (note ? [[id, note]] : [])));
  const textWith = (preface: string[]) => rubricText({ ...head, criteria }, preface, notes);
  // The total is that of the rubric as it loads, with whatever it extends.
  const loaded = await assignmentFrom(assignment.rubricPath, Buffer.from(textWith([])), { ignoreOverrides: true });
  const remarks = [checkTotal(loaded, source), ...compare(proposed, drafts, source, loaded.title)];
  const preface = `Drafted by ${services.chat.identity.name} from ${basename(source.path)}. Read every item, and run \`rubricate check\`.`;
  return { text: textWith([preface, ...remarks.flatMap(({ text }) => text.split('\n'))]), remarks };
}

/** As the tools themselves find them. */
function lintConfigs(folder: string): Map<string, string> {
  const above = (at: string): string[] => (dirname(at) === at ? [at] : [at, ...above(dirname(at))]);
  return new Map(
    ['clang-format', 'clang-tidy'].flatMap((tool) => {
      const path = above(folder)
        .map((each) => join(each, `.${tool}`))
        .find(fs.existsSync);
      return path ? [[tool, relative(folder, path)]] : [];
    }),
  );
}

/** Items without points of their own share what the others leave. */
function worthOf({ points }: ProposedItem, criterion: ProposedCriterion): number {
  const unpriced = criterion.items.filter((item) => item.points === null).length;
  const left = criterion.items.reduce((rest, item) => rest - Math.abs(item.points ?? 0), Math.abs(criterion.points));
  return points === null ? Math.max(0, left) / unpriced : Math.abs(points);
}

async function draftItems(criteria: readonly ProposedCriterion[], taken: string[], means: Means) {
  const drafts = new Map<ProposedItem, Draft>();
  const all = criteria.flatMap((criterion) => criterion.items.map((item) => ({ item, criterion })));
  // A check of memory runs the tests, so they come first.
  const isMemory = ({ item }: (typeof all)[number]) => Number(item.decided_by === 'memory');
  for (const { item, criterion } of all.toSorted((a, b) => isMemory(a) - isMemory(b))) {
    const id = freshId(item.title || item.wording || criterion.name, (each) => taken.includes(each));
    const drafted = await draftItem(item, criterion.type === 'penalty', means);
    taken.push(id);
    if (drafted.keys.kind === 'io') means.tested.push(id);
    drafts.set(item, { id, ...drafted });
  }
  return drafts;
}
