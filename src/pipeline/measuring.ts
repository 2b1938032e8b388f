/** The first phase: the items that need no model. */
import { Semaphore } from 'async-mutex';
import {
  checksShownWith,
  type Item,
  isJudged,
  isMeasured,
  isVisible,
  itemsOf,
  type MeasuredKind,
} from '../assignment/assignment.js';
import { measure } from '../checks/measure.js';
import { checkProbe } from '../checks/probe.js';
import { verdict } from '../checks/tally.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { type Outcome, pending } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { VERSION } from '../core/installation.js';
import { once, onceEach } from '../core/once.js';
import { isUpToDate } from '../policy/findings.js';
import { requiredBy } from '../policy/requires.js';
import { concurrentRuns } from '../sandbox/capacity.js';
import type { Selection } from '../submission/select.js';
import { compilerVersion } from '../toolchain/version.js';
import type { Assessment } from './assessment.js';

const itemHashes = new WeakMap<Item, string>();

/** What an item is worth, and who sees it, changes no finding. */
function keyOf(item: Item, { files, problems }: Selection, compiler: string): string {
  const itemHash =
    itemHashes.get(item) ??
    hashOf([VERSION, { ...item, weight: 0, title: '', hint: '', visibility: '', requires: [] }]);
  itemHashes.set(item, itemHash);
  return hashOf([itemHash, files, problems, compiler]);
}

export interface Measuring {
  /** The items that a judged item requires, or whose results the model is told. */
  beforeQuestions: Promise<void>;
  /** Those, and the visible items, of which the closing comment speaks. */
  beforeComment: Promise<void>;
  all: Promise<void>;
}

const lanes = once(concurrentRuns);

/** No more items at a time than there are cores, the hidden ones last, so that a deadline costs as few as it can. */
export function startMeasuring(assessment: Assessment): Measuring {
  const { assignment, services, record, settled } = assessment;
  const items = itemsOf(assignment).filter(isMeasured);
  const { signal } = services.deadline;

  const settle = onceEach(async (item: Item<MeasuredKind>): Promise<void> => {
    for (const required of items.filter(({ id }) => item.requires.some((entry) => entry.id === id)))
      await settle(required);
    if (settled.has(item.id) || !assessment.isReady(item)) return;
    const outcome = await untilAborted(reuseOrMeasure(item, assessment), signal).catch((error) => ({
      ...pending(causeOfFailure(error, signal)),
      key: '',
    }));
    assessment.add({ ...outcome, id: item.id });
  });
  const slots = new Semaphore(lanes());
  async function measureEach(some: readonly Item<MeasuredKind>[]): Promise<void> {
    const open = some.filter(({ id }) => !record.findings.has(id));
    await Promise.all(open.map((item) => slots.runExclusive(() => settle(item))));
  }

  const every = itemsOf(assignment);
  const awaited = every
    .filter(isJudged)
    .flatMap((item) => [...checksShownWith(assignment, item), ...requiredBy(every, item)]);
  const beforeQuestions = measureEach(items.filter((item) => awaited.includes(item)));
  const beforeComment = beforeQuestions.then(() => measureEach(items.filter(isVisible)));
  return { beforeQuestions, beforeComment, all: beforeComment.then(() => measureEach(items)) };
}

async function reuseOrMeasure(item: Item<MeasuredKind>, assessment: Assessment): Promise<Outcome & { key: string }> {
  const { intake, services, prior, record } = assessment;
  const selection = intake.selectionFor(item);
  const asksModel = item.kind === 'probe' && item.asksModel && assessment.mayAsk;
  record.compiler = await compilerVersion(services.sandbox);
  const key = keyOf(item, selection, asksModel ? `${record.compiler}, and a model` : record.compiler);
  const holder = prior.records.find(({ findings }) => findings.get(item.id)?.key === key);
  const earlier = holder?.findings.get(item.id);
  if (earlier?.state === 'graded') {
    if (asksModel) assessment.keepExchanges(holder, item.id);
    return earlier;
  }
  if (item.kind === 'compile' && selection.problems.length > 0)
    return { ...verdict(false, selection.problems.join(' ')), key };
  const project = intake.project(item.program);
  if (!asksModel) return { ...(await measure(item, project)), key };
  return { ...(await checkProbe(item, project, (example) => modelInputs(assessment, item, example))), key };
}

/** The model is asked once about the same work. Under another compiler or release, its input is only run again. */
async function modelInputs(assessment: Assessment, item: Item<'probe'>, example: string): Promise<string[]> {
  const { assignment, intake, earlier, prior } = assessment;
  const project = intake.project(item.program);
  const before = earlier?.findings.get(item.id);
  const isSettled = prior.isReviewed || earlier?.exchanges.some(({ items }) => items[0] === item.id);
  if (isSettled && before?.state === 'graded' && isUpToDate(assignment, before)) {
    assessment.keepExchanges(earlier, item.id);
    return before.counterexample === undefined ? [] : [before.counterexample];
  }
  if ([...project.own].every(([path, content]) => item.solution.get(path)?.equals(content))) return [];
  const { proposeInputs } = await import('./proposing.js');
  return proposeInputs(assessment, item, project, example);
}
