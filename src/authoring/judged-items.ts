/** Whether the model answers, and agrees with the instructor where the instructor has graded. */
import { type Assignment, type Item, isJudged, itemsOf } from '../assignment/assignment.js';
import { verdictFor } from '../assignment/kinds/text.js';
import type { Finding } from '../core/finding.js';
import type { SubmissionRecord } from '../core/record.js';
import { plural } from '../core/text.js';
import type { Services } from '../pipeline/assessment.js';
import { checkSkeleton } from './skeleton.js';
import { fault, gradeFiles, gradePath, ok, type Remark, warning, withItems } from './trial.js';

/** The instructor's own work: the solution, and for each written answer its reference. */
export async function gradeOwnWork(assignment: Assignment, services: Services): Promise<SubmissionRecord[]> {
  const items = itemsOf(assignment);
  const code = items.filter(({ kind }) => kind !== 'text');
  const { solutionPath } = assignment;
  const answers = items.flatMap((item) =>
    item.kind === 'text' && item.reference ? gradeAnswer(assignment, item, item.reference, services) : [],
  );
  return Promise.all([
    ...(solutionPath && code.some(isJudged) ? [gradePath(withItems(assignment, code), solutionPath, services)] : []),
    ...answers,
  ]);
}

export async function checkVerdicts(
  assignment: Assignment,
  own: readonly SubmissionRecord[],
  services: Services,
): Promise<Remark[]> {
  const items = itemsOf(assignment).filter(isJudged);
  const findings = own
    .flatMap((record) => [...record.findings.values()])
    .filter(({ id }) => items.some((item) => item.id === id));
  const examples = await Promise.all(
    items.flatMap((item) =>
      item.kind === 'judge' ? tryExamples(assignment, item, services) : tryWrittenExamples(assignment, item, services),
    ),
  );
  const failure = [...findings, ...examples.map(({ finding }) => finding)].find(
    (finding) => finding?.state === 'pending',
  );
  if (failure) return [fault(`The model did not answer. ${failure.review}`)];
  if (findings.length + examples.length === 0)
    return [warning('The model was not tried: there is no solution, reference or example to ask it about.')];

  const said = (finding?: Finding) =>
    finding?.state === 'graded' && finding.judgment
      ? `"${finding.judgment.verdict}". ${finding.judgment.reason || finding.judgment.advice}`
      : 'nothing';
  const disagreements = [
    ...findings
      .filter((finding) => finding.state !== 'graded' || finding.fraction < 1)
      .map((finding) => `Your own work falls short on "${finding.id}". The model says ${said(finding)}`),
    ...examples
      .filter(({ agrees }) => !agrees)
      .map(({ finding, verdict, label }) => `You graded ${label} as "${verdict}". The model says ${said(finding)}`),
  ];
  const skeleton = await checkSkeleton(assignment, services);
  if (disagreements.length > 0) return [...skeleton, ...disagreements.map(fault)];
  return [
    ...skeleton,
    ok(
      `${services.chat.identity.name} answers, gives your own work full marks, and agrees with ${plural(examples.length, 'graded example')}.`,
    ),
  ];
}

/** Each is judged without itself among the examples. */
function tryExamples(assignment: Assignment, item: Item<'judge'>, services: Services) {
  return item.examples.map(async (example, index) => {
    const name = item.program.language === 'c++' ? 'example.cpp' : 'example.c';
    const program = { ...item.program, files: [name], make: undefined, needsMain: false };
    const alone = { ...item, program, requires: [], examples: item.examples.filter((other) => other !== example) };
    const { findings } = await gradeFiles(withItems(assignment, [alone]), new Map([[name, example.code]]), services);
    const finding = findings.get(item.id);
    const agrees = finding?.state === 'graded' && finding.judgment?.verdict === example.verdict;
    return { finding, agrees, verdict: example.verdict, label: `example ${index + 1} of "${item.id}"` };
  });
}

function tryWrittenExamples(assignment: Assignment, item: Item<'text'>, services: Services) {
  const { examples = [] } = item;
  return examples.map(async (example, index) => {
    const alone = { ...item, examples: examples.filter((other) => other !== example) };
    const finding = (await gradeAnswer(assignment, alone, example.text, services)).findings.get(item.id);
    const agrees = finding?.state === 'graded' && verdictFor(finding.fraction) === example.verdict;
    return { finding, agrees, verdict: example.verdict, label: `example ${index + 1} of "${item.id}"` };
  });
}

function gradeAnswer(assignment: Assignment, item: Item<'text'>, answer: string, services: Services) {
  const whole = { ...item, file: 'answer.txt', section: undefined, requires: [] };
  return gradeFiles(withItems(assignment, [whole]), new Map([[whole.file, answer]]), services);
}
