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
import { answerQuestion } from '../judge/text-question.js';
import { findingsOf } from '../policy/findings.js';
import type { AnswerText } from '../submission/answer-text.js';
import { firstWords } from '../submission/own-words.js';
import { makeRedactor, type Redactor } from '../submission/redact.js';
import { type NoAnswer, takeAnswer } from '../submission/sections/take.js';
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
    typeof wanted === 'string'
      ? [...files].map((file) =>
          intake.textOf(...file).then(
            ({ text }) => text,
            () => '',
          ),
        )
      : [],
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
    const isOneFile = item.reads.length === 1 && typeof item.reads[0] === 'string';
    const everything = () => [...code.map(redactor.code), ...answers.map(redactor.prose)].join('\n\n');
    let document: AnswerText;
    try {
      document = isOneFile ? await intake.textOf(file, bytes) : { text: everything(), offset: 0, pages: new Map() };
    } catch (error) {
      return pending(messageOf(error), { kind: 'unreadable', error: messageOf(error) });
    }
    const peers = judged.filter(isWritten).filter((peer) => intake.selectionFor(peer).files.has(file));
    const answer = takeAnswer(document.text, item, peers);
    if ('problem' in answer) return withoutAnswer(file, answer);
    const course = courseOf(assignment, item.statement);
    const question = answerQuestion(item.id, item, answer, {
      course,
      wantsAdvice: assignment.feedback.advice,
      redactor,
    });
    const { text, spans, unread } = answer;
    const steering = 'state' in question ? undefined : findSteering(new Map([['the answer', text]]), courseText);
    if (steering) {
      const line = lineAt(document.text, Math.max(0, document.text.indexOf(text))) + steering.at.line - 1;
      record.flags.push({ id: item.id, reason: steering.reason, at: { file, line } });
    }
    const taken = {
      firstWords: firstWords(text, item.question),
      spans: spans.map(({ start, end }) => ({ start: start + document.offset, end: end + document.offset })),
      pages: [...document.pages].flatMap(([page, { start, end }]) =>
        spans.some((span) => span.start <= end && span.end >= start) ? page : [],
      ),
      unread,
    };
    return isOneFile ? { ...question, taken } : question;
  }

  return { redactor, courseText, questionOn: (item) => (isWritten(item) ? onAnswer(item) : onCode(item)) };
}

function withoutAnswer(file: string, { problem, notice, unread }: NoAnswer): Outcome {
  const review = `In ${file}, the answer is ${problem}.`;
  if (problem === 'missing') return { ...skipped(notice), review };
  if (problem === 'ambiguous') return pending(review, notice);
  return pending(
    `In ${file}, the answer was not found, but there is something that may be meant for it. Grade it yourself.`,
    notice,
    unread.length > 0 ? { kind: 'unread-answer', unread } : { kind: 'unsure-answer', cause: 'elsewhere' },
  );
}
