/** Makes an item of each thing that the instructor's rubric scores: a test, a rule or a linter where one can decide. */
import type { Level } from '../../assignment/fields.js';
import { listOf } from '../../core/text.js';
import type { Solution } from '../proposed-checks.js';
import type { ProposedItem } from './proposal.js';

export interface Means {
  solution: Solution;
  /** By tool: the course's configuration, from the rubric's folder. */
  configs: ReadonlyMap<string, string>;
  /** The ids of the draft's items with cases. */
  tested: string[];
}

export interface Draft {
  id: string;
  /** The item's keys, but for its id and weight. */
  keys: { kind: string; [key: string]: unknown };
  hasLevels: boolean;
  note?: string;
  /** Why it is not decided as was proposed. */
  obstacle?: string;
}

/** The keys and a note, or else what stands in the way. */
async function measured(item: ProposedItem, means: Means): Promise<[Draft['keys'], string?] | string | undefined> {
  const way = item.decided_by;
  if (way === 'build') return [{ kind: 'compile' }];
  if (way === 'warnings') return [{ kind: 'compile', warnings: 'deny' }];
  if (way === 'memory')
    return means.tested.length > 0 ? [{ kind: 'memory', of: means.tested }] : 'a check of memory needs tests to run';
  if (way === 'tests') {
    const cases = await means.solution.casesFor(item.tests);
    if (cases.length === 0) return 'its tests need a solution that runs on their inputs';
    return [{ kind: 'io', cases }, "The inputs are the model's, and the outputs are your solution's."];
  }
  if (way === 'rule') {
    const { kept, dropped } = await means.solution.ruleFor(item.rule ?? {});
    if (dropped.length > 0)
      return `a rule with ${listOf(dropped.map((entry) => `"${entry}"`))} would fail your solution`;
    return Object.keys(kept).length > 0 ? [{ kind: 'rule', ...kept }] : undefined;
  }
  if (way === 'model' || way === 'staff') return undefined;
  const config = means.configs.get(way);
  if (!config) return `there is no .${way} beside the rubric or above it`;
  return [{ kind: 'lint', tool: way, config, per_finding: 0.1 }, 'Each finding costs a tenth of the item.'];
}

/** Levels may be on a scale of their own, such as 4 to 0 for a criterion worth 25%. So the best has full credit. */
function levelsOf({ levels }: ProposedItem): Level[] {
  const most = Math.max(...levels.map(({ points }) => points));
  const names = levels.map(({ name, points }) => name.trim() || `${points} points`);
  return levels.map(({ points, wording }, at) => ({
    name: names.indexOf(names[at] as string) === at ? `${names[at]}` : `${names[at]} (${at + 1})`,
    // Enough digits for the points to come out to the cent.
    credit: most > 0 ? Number((Math.max(0, points) / most).toFixed(6)) : 0,
    ...(wording.trim() && { when: wording.trim() }),
  }));
}

export async function draftItem(item: ProposedItem, isPenalty: boolean, means: Means): Promise<Omit<Draft, 'id'>> {
  const [label, wording] = [item.title.trim(), item.wording.trim()];
  const outcome = await measured(item, means);
  if (Array.isArray(outcome)) {
    const [{ kind, ...keys }, note] = outcome;
    const title = wording.includes(label) ? wording : [label, wording].filter(Boolean).join(': ');
    return { keys: { kind, ...(title && { title }), ...keys }, hasLevels: false, note };
  }
  // A model should not be left to guess whether a program works.
  const isForStaff = ['staff', 'tests'].includes(item.decided_by);
  const hasLevels = item.levels.length > 1;
  const ask = wording || label || 'The work meets this criterion.';
  const keys = {
    kind: isForStaff ? 'staff' : 'judge',
    ...(label && { title: label }),
    // An item is met by good work, and a deduction describes bad work.
    ask: isPenalty && !hasLevels ? `The work gives no cause for this deduction: ${ask}` : ask,
    ...(hasLevels && { levels: levelsOf(item) }),
    ...(!isForStaff && item.about_comments && { comments: true }),
  };
  return { keys, hasLevels, obstacle: outcome && `is left to ${isForStaff ? 'staff' : 'the model'}, since ${outcome}` };
}
