/** Whether the model answers, and agrees with the instructor where the instructor has graded. */
import { type Assignment, isJudged, isWritten, itemsOf, type JudgedItem } from '../assignment/assignment.js';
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
  const code = items.filter((item) => !isWritten(item));
  const { solutionPath } = assignment;
  const answers = items.flatMap((item) =>
    isWritten(item) && item.reference ? gradeAlone(assignment, item, item.reference, services) : [],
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
  const examples = await Promise.all(items.flatMap((item) => tryExamples(assignment, item, services)));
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
function tryExamples(assignment: Assignment, item: JudgedItem, services: Services) {
  return item.examples.map(async (example, index) => {
    const alone = { ...item, examples: item.examples.filter((other) => other !== example) };
    const finding = (await gradeAlone(assignment, alone, example.text, services)).findings.get(item.id);
    const given =
      finding?.state === 'graded' && (isWritten(item) ? verdictFor(finding.fraction) : finding.judgment?.verdict);
    const label = `example ${index + 1} of "${item.id}"`;
    return { finding, agrees: given === example.verdict, verdict: example.verdict, label };
  });
}

/** Grades a text as if it were all that had been handed in. */
function gradeAlone(assignment: Assignment, item: JudgedItem, text: string, services: Services) {
  const name = isWritten(item) ? 'answer.txt' : item.program.language === 'c++' ? 'example.cpp' : 'example.c';
  const program = { ...item.program, files: [name], tool: undefined, needsMain: false };
  const alone = { ...item, program, reads: [isWritten(item) ? name : program], section: undefined, requires: [] };
  return gradeFiles(withItems(assignment, [alone]), new Map([[name, text]]), services);
}
