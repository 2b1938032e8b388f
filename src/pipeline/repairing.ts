/** The last phase: the search for a repair of each program that fails a visible case. */

import { type ItemWithCases, isVisible, type Program } from '../assignment/assignment.js';
import { furtherCaseInquiries, furtherCases } from '../checks/further-cases.js';
import { measure } from '../checks/measure.js';
import { answersIn, missingNames, testsIn } from '../checks/trials.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { type Finding, pending } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { VERSION } from '../core/installation.js';
import type { SubmissionRecord } from '../core/record.js';
import type { Repair } from '../core/repair.js';
import { sourcesOf, withSources } from '../mutation/edit.js';
import { withLines } from '../mutation/line-edits.js';
import { findingsOf, isUpToDate } from '../policy/findings.js';
import { goalOf, repairDefinition, testsOf } from '../policy/repair.js';
import { type Found, Search, type Task } from '../repair/search.js';
import type { Project } from '../toolchain/project.js';
import type { Assessment } from './assessment.js';
import { holdsVisibleAnswers } from './flagging.js';
import { answerFor } from './witness.js';

type Result = Omit<Repair, 'definition' | 'key'>;
const NONE: Result = { outcome: 'none', edits: [], findings: [] };

export async function repairProgram(assessment: Assessment, program: Program): Promise<void> {
  const { assignment, intake, services, record } = assessment;
  const { signal } = services.deadline;
  const project = intake.project(program);
  const definition = repairDefinition(assignment, program);
  const witnesses = [
    assignment.solution,
    furtherCaseInquiries(assignment).flatMap(({ items }) => items.map((id) => assignment.definitions.get(id))),
  ];
  const key = hashOf([definition, project.own, asksModel(assessment), record.compiler, VERSION, witnesses]);
  const result = await untilAborted(reuseOrSearch(assessment, project, key, definition), signal).catch(
    (error): Result => ({
      ...NONE,
      outcome: 'pending',
      review: `The search for a repair did not end. ${causeOfFailure(error, signal)}`,
    }),
  );
  const repair: Repair = { ...result, definition, key };
  record.repairs.push(repair);
  if (repair.outcome === 'passes') repair.findings = await measureHidden(assessment, project, repair);
  services.onProgress?.(record);
}

async function reuseOrSearch(
  assessment: Assessment,
  project: Project,
  key: string,
  definition: string,
): Promise<Result> {
  const { assignment, prior, record } = assessment;
  if (project.own.size === 0) return NONE;
  const goal = goalOf(assignment, project.program);
  // The record keeps a conversation under an item's name.
  const id = goal[0]?.id ?? '';
  const ended = ({ repairs }: SubmissionRecord) => repairs.filter(({ outcome }) => outcome !== 'pending');
  const earlier = assessment.reuse(ended, { id, key, standsFor: definition });
  // What staff have reviewed stands, whatever a search would find here. Otherwise it is only the first thing to try.
  if (earlier && (earlier.key === key || prior.isReviewed)) return earlier;

  const task = await taskFor(assessment, project);
  // An item that `requires` skipped has not failed, and its cases may all pass.
  const hasFailed = goal
    .map(findingsOf(assignment, record))
    .some((each) => each.state === 'graded' && each.fraction < 1 && each.cases);
  if (!hasFailed && (await task.tests.arePassedBy(project))) return NONE;

  const search = new Search(task);
  if (earlier?.outcome === 'passes' && (await search.confirm(earlier.edits, 'other')))
    return { ...earlier, findings: [] };
  const found = await search.run();
  if (found?.outcome !== 'passes' && asksModel(assessment)) {
    const { proposeRepairs } = await import('./proposing.js');
    const confirmed: Found[] = [];
    for (const { edits, slip } of await proposeRepairs(assessment, project, id, definition))
      confirmed.push(...[(await search.confirm(edits, slip)) ?? []].flat());
    const [smallest] = confirmed.sort((a, b) => a.tokens - b.tokens);
    if (smallest) return resultOf(smallest, 'model');
  }
  return found ? resultOf(found, 'search') : NONE;
}

const asksModel = ({ assignment, mayAsk }: Assessment) => assignment.repair?.model === true && mayAsk;

const resultOf = (found: Found, by: Repair['by']): Result => ({ ...found, by, findings: [] });

/** The one place where the search gets its material, and it gets the visible items alone. */
async function taskFor(assessment: Assessment, project: Project): Promise<Task> {
  const { assignment, services } = assessment;
  const answered = await answerFor(assignment, services.sandbox, furtherCaseInquiries, project.program);
  const visible = testsOf(assignment, project.program).filter(isVisible);
  return {
    project,
    tests: testsIn(visible, project),
    maxTokens: assignment.repair?.max_tokens ?? 0,
    answers: answersIn(visible),
    inputs: visible.flatMap((item) => ('cases' in item ? item.cases.map(({ stdin }) => stdin.toString('latin1')) : [])),
    missingNames: () => missingNames(visible, project),
    starter: assignment.starter,
    further: furtherCases(assignment, project, answered ?? []),
    holdsAnswers: (repaired) => holdsVisibleAnswers(assessment, repaired),
  };
}

/** Whatever the credit is today, so that `rescore` can follow a change of it. */
async function measureHidden(assessment: Assessment, project: Project, repair: Repair): Promise<Finding[]> {
  const { assignment, record, services } = assessment;
  const { signal } = services.deadline;
  const repaired = withSources(project, withLines(sourcesOf(project), repair.edits));

  async function findingFor(item: ItemWithCases): Promise<Finding> {
    const earlier = repair.findings.find((finding) => finding.id === item.id && isUpToDate(assignment, finding));
    if (earlier?.state === 'graded') return earlier;
    const outcome = await untilAborted(measure(item, repaired), signal).then(
      ({ state, fraction, cases }) => ({ state, fraction, cases }),
      (error) => pending(causeOfFailure(error, signal)),
    );
    return { ...outcome, id: item.id, key: repair.key, definition: assignment.definitions.get(item.id) };
  }
  const findings: Finding[] = [];
  for (const item of testsOf(assignment, project.program)) {
    const own = findingsOf(assignment, record)(item);
    const hasRoom = own.state === 'graded' && (own.fraction < 1 || own.cases?.some((credit) => credit < 1));
    if (!isVisible(item) && hasRoom) findings.push(await findingFor(item));
  }
  return findings;
}
