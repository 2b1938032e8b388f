/** The first phase: the items that need no model. */
import { Semaphore } from 'async-mutex';
import {
  checksShownWith,
  type Item,
  isJudged,
  isMeasured,
  isVisible,
  type MeasuredKind,
  type Program,
  programsOf,
} from '../assignment/assignment.js';
import { measureBuild } from '../checks/compile.js';
import { measure } from '../checks/measure.js';
import { checkProbe } from '../checks/probe.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure, GraderFault } from '../core/errors.js';
import { type Graded, type Outcome, pending } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { VERSION } from '../core/installation.js';
import { once, onceEach } from '../core/once.js';
import { requiredBy } from '../policy/requires.js';
import { concurrentRuns } from '../sandbox/capacity.js';
import { linterVersion } from '../toolchain/linters/linter.js';
import { compilerVersion } from '../toolchain/version.js';
import type { Assessment } from './assessment.js';
import { findingsIn, graded } from './reuse.js';
import { consultSolution } from './witness.js';

const hashes = new WeakMap<Item | Program, string>();

/** Of all that a run depends on. What an item is worth, and who sees it, changes no finding. */
async function keyOf({ services, record }: Assessment, subject: Item | Program, work: unknown): Promise<string> {
  const hash =
    hashes.get(subject) ??
    hashOf({ ...subject, weight: 0, title: '', hint: '', visibility: '', requires: [], shared: undefined });
  hashes.set(subject, hash);
  record.compiler = await compilerVersion(services.sandbox);
  const linters = ('needs' in subject && subject.needs.linters) || [];
  const releases = await Promise.all(linters.map((linter) => linterVersion(services.sandbox, linter)));
  return hashOf([VERSION, record.compiler, hash, work, ...releases]);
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
  const items = assessment.items.filter(isMeasured);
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

  const every = assessment.items;
  const awaited = every
    .filter(isJudged)
    .flatMap((item) => [...checksShownWith(assignment, item), ...requiredBy(every, item)]);
  const beforeQuestions = measureEach(items.filter((item) => awaited.includes(item)));
  const beforeComment = beforeQuestions.then(() => measureEach(items.filter(isVisible)));
  return { beforeQuestions, beforeComment, all: beforeComment.then(() => measureEach(items)) };
}

async function reuseOrMeasure(item: Item<MeasuredKind>, assessment: Assessment): Promise<Outcome & { key: string }> {
  const { failures } = await consultSolution(assessment.assignment, assessment.services.sandbox);
  if (failures.has(item.id)) throw new GraderFault(failures.get(item.id));
  const { files, problems } = assessment.intake.selectionFor(item);
  const asksModel = 'asksModel' in item && item.asksModel && assessment.mayAsk;
  const key = await keyOf(assessment, item, [files, problems, asksModel]);
  const earlier = assessment.reuse(findingsIn, { id: item.id, key });
  if (earlier) return earlier;
  if (item.subject === 'build' && problems.length > 0) return { state: 'graded', fraction: 0, notices: problems, key };
  const project = assessment.intake.project(item.program);
  if (!asksModel) return { ...(await measure(item, project)), key };
  const { proposeInputs } = await import('./proposing.js');
  return { ...(await checkProbe(item, project, (example) => proposeInputs(assessment, item, example))), key };
}

/** What the compiler makes of a program, whether or not an item is about that. */
export async function buildOf(assessment: Assessment, program: Program): Promise<Graded> {
  const project = assessment.intake.project(program);
  const id = `(build ${programsOf(assessment.assignment).indexOf(program) + 1})`;
  const key = await keyOf(assessment, program, project.own);
  const build = assessment.reuse(({ builds }) => graded(builds), { id, key }) ?? {
    ...(await measureBuild(project)),
    id,
    key,
  };
  assessment.record.builds.push(build);
  return build;
}
