/** Prepares what one submission shows the model: redacted, with its results, and searched for steering. */
import {
  checksShownWith,
  type Item,
  isJudged,
  isWritten,
  itemsOf,
  type JudgedItem,
  type Program,
  programsOf,
} from '../assignment/assignment.js';
import { messageOf } from '../core/errors.js';
import { type Outcome, pending, skipped } from '../core/finding.js';
import { onceEach } from '../core/once.js';
import { lineAt } from '../core/text.js';
import { decodeText } from '../documents/decode.js';
import { codeQuestion } from '../judge/code-question.js';
import { courseOf, type Question } from '../judge/question.js';
import { findSteering } from '../judge/steering.js';
import { textQuestion } from '../judge/text-question.js';
import { findingsOf } from '../policy/findings.js';
import { makeRedactor, type Redactor } from '../submission/redact.js';
import { findSection } from '../submission/sections/find.js';
import type { Assessment } from './assessment.js';
import { buildOf } from './measuring.js';

export interface Material {
  redactor: Redactor;
  /** What the course has shown its students. */
  courseText: string;
  /** An outcome, where there is nothing to ask. */
  questionOn(item: JudgedItem): Promise<Question | Outcome>;
}

const gathered = new WeakMap<Assessment, Promise<Material>>();

export function materialOf(assessment: Assessment): Promise<Material> {
  const material = gathered.get(assessment) ?? gather(assessment);
  gathered.set(assessment, material);
  return material;
}

async function gather(assessment: Assessment): Promise<Material> {
  const { assignment, submission, intake, record } = assessment;
  const judged = itemsOf(assignment).filter(isJudged);
  const shown = judged.flatMap((item) => [item.statement, isWritten(item) ? item.question : item.ask]);
  const programs = programsOf(assignment);
  const courseText = [
    ...new Set([...shown, ...programs.flatMap(({ files }) => files), ...assignment.starter.values()]),
  ].join('\n');
  const sourcesOf = onceEach((program: Program) => {
    const textual = [...intake.project(program).own].filter(
      ([, content]) => content.length > 0 && !content.includes(0),
    );
    return new Map(textual.map(([path, content]) => [path, decodeText(content)]));
  });
  const documents = [...intake.selections].flatMap(([wanted, { files }]) =>
    typeof wanted === 'string' ? [...files].map((file) => intake.textOf(...file).catch(() => '')) : [],
  );
  const code = programs.flatMap((program) => [...sourcesOf(program).values()]);
  const answers = [...new Set(await Promise.all(documents))];
  // A name at the top of any file is a name in all of them.
  const redactor = makeRedactor({ people: submission.people, code, prose: answers, course: courseText });

  const steeringIn = onceEach((program: Program) => findSteering(sourcesOf(program), courseText));
  const buildFor = onceEach((program: Program) => buildOf(assessment, program));

  async function onCode(item: Item<'judge'>): Promise<Question | Outcome> {
    const files = sourcesOf(item.program);
    const findingOf = findingsOf(assignment, record);
    const checks = checksShownWith(assignment, item).map((check) => ({ item: check, finding: findingOf(check) }));
    const question = codeQuestion(assignment, item, { files, build: await buildFor(item.program), checks, redactor });
    if ('state' in question) return question;
    const elsewhere = new Map([
      ['the file names', [...files.keys()].join('\n')],
      ['the test results', question.results],
    ]);
    const steering = steeringIn(item.program) ?? findSteering(elsewhere, courseText);
    if (steering)
      record.flags.push({
        id: item.id,
        reason: steering.reason,
        at: files.has(steering.at.file) ? steering.at : undefined,
      });
    return question;
  }

  async function onAnswer(item: Item<'text'>): Promise<Question | Outcome> {
    const [file = '', bytes = Buffer.alloc(0)] = [...intake.selectionFor(item).files][0] ?? [];
    let document: string;
    try {
      const isOneFile = item.reads.length === 1 && typeof item.reads[0] === 'string';
      document = isOneFile
        ? await intake.textOf(file, bytes)
        : [...code.map(redactor.code), ...answers.map(redactor.prose)].join('\n\n');
    } catch (error) {
      return pending(messageOf(error), { kind: 'unreadable', error: messageOf(error) });
    }
    const found = findSection(document, item.section, item.sections);
    if ('problem' in found) {
      const review = `In ${file}, the answer is ${found.problem}.`;
      return found.problem === 'missing' ? { ...skipped(found.notice), review } : pending(review, found.notice);
    }
    const course = courseOf(assignment, item.statement);
    const question = textQuestion(item.id, item, found.text, {
      course,
      wantsAdvice: assignment.feedback.advice,
      redactor,
    });
    const steering = 'state' in question ? undefined : findSteering(new Map([['the answer', found.text]]), courseText);
    if (steering) {
      const line = lineAt(document, Math.max(0, document.indexOf(found.text))) + steering.at.line - 1;
      record.flags.push({ id: item.id, reason: steering.reason, at: { file, line } });
    }
    return question;
  }

  return { redactor, courseText, questionOn: (item) => (isWritten(item) ? onAnswer(item) : onCode(item)) };
}
