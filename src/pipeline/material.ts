/** Prepares what one submission shows the model: redacted, with its facts, and searched for steering. */

import {
  type Assignment,
  checksShownWith,
  type Item,
  isJudged,
  itemsOf,
  type Program,
  programsOf,
} from '../assignment/assignment.js';
import { compilerFacts } from '../checks/compile.js';
import { messageOf } from '../core/errors.js';
import { type Finding, type Outcome, pending, prose, skipped } from '../core/finding.js';
import { onceEach } from '../core/once.js';
import { decodeText } from '../documents/decode.js';
import { assignmentPart } from '../judge/code-prompt.js';
import { codeQuestion } from '../judge/code-question.js';
import type { Question } from '../judge/question.js';
import { findSteering } from '../judge/steering.js';
import { textQuestion } from '../judge/text-question.js';
import { answerText } from '../submission/answer-text.js';
import type { Person } from '../submission/identity.js';
import { makeRedactor, type Redactor } from '../submission/redact.js';
import { findSection } from '../submission/sections/find.js';
import type { Selection } from '../submission/select.js';
import type { Intake } from './intake.js';

export interface Prepared {
  question: Question;
  steering?: string;
}

export interface Material {
  redactor: Redactor;
  /** What the course has shown its students. */
  courseText: string;
  /** All that was handed in, as one redacted text. */
  wholeWork(): string;
  /** An outcome, where there is nothing to ask. */
  prepare(item: Item<'judge' | 'text'>): Promise<Prepared | Outcome>;
}

export async function gatherMaterial(
  assignment: Assignment,
  people: readonly Person[],
  intake: Intake,
  findingOf: (item: Item) => Finding | undefined,
): Promise<Material> {
  const items = itemsOf(assignment);
  const shown = items
    .filter(isJudged)
    .flatMap((item) => [item.statement, item.kind === 'judge' ? item.ask : item.question]);
  const fileNames = programsOf(assignment).flatMap(({ files }) => files);
  const courseText = [...new Set([...shown, ...fileNames, ...assignment.starter.values()])].join('\n');
  const sourcesOf = onceEach((program: Program) => {
    const textual = [...intake.project(program).own].filter(
      ([, content]) => content.length > 0 && !content.includes(0),
    );
    return new Map(textual.map(([path, content]) => [path, decodeText(content)]));
  });
  const documentIn = onceEach(async ({ files }: Selection) => {
    const [name = '', bytes = Buffer.alloc(0)] = [...files][0] ?? [];
    return bytes.length > 0 ? answerText(name, bytes) : '';
  });
  // A name at the top of any file is a name in all of them.
  const documents = items
    .filter(({ kind }) => kind === 'text')
    .map((item) => documentIn(intake.selectionFor(item)).catch(() => ''));
  const code = programsOf(assignment).flatMap((program) => [...sourcesOf(program).values()]);
  const answers = [...new Set(await Promise.all(documents))];
  const redactor = makeRedactor({
    people,
    code,
    prose: answers,
    course: courseText,
  });

  const steeringIn = onceEach((program: Program) => {
    const files = sourcesOf(program);
    const texts = new Map([...files, ['the file names', [...files.keys()].join('\n')]]);
    return onceEach((facts: string) => findSteering(new Map([...texts, ['the test results', facts]]), courseText));
  });

  async function prepareCode(item: Item<'judge'>): Promise<Prepared | Outcome> {
    const results = checksShownWith(assignment, item).flatMap((check) => {
      const finding = findingOf(check);
      return finding?.state === 'graded' ? `Check "${check.title}": ${finding.facts}` : [];
    });
    const facts = [`Compiler: ${await compilerFacts(intake.project(item.program))}`, ...results].join('\n');
    const question = codeQuestion(assignment, item, { files: sourcesOf(item.program), facts, redactor });
    return 'state' in question ? question : { question, steering: steeringIn(item.program)(facts) };
  }

  async function prepareText(item: Item<'text'>): Promise<Prepared | Outcome> {
    let document: string;
    try {
      document = await documentIn(intake.selectionFor(item));
    } catch (error) {
      return { ...pending(messageOf(error)), feedback: [prose(messageOf(error))] };
    }
    const found = findSection(document, item.section, item.sections);
    if ('problem' in found) {
      const message = `${found.message} Put each answer under its own heading, and submit again.`;
      return found.problem === 'missing'
        ? { ...skipped(message), review: found.message }
        : { ...pending(found.message), feedback: [prose(message)] };
    }
    const setting = { feedback: assignment.feedback, background: assignmentPart(assignment, item.statement), redactor };
    const question = textQuestion(item.id, item, found.text, setting);
    if ('state' in question) return question;
    return { question, steering: findSteering(new Map([['the answer', found.text]]), courseText) };
  }

  return {
    redactor,
    courseText,
    wholeWork: () => [...code.map(redactor.code), ...answers.map(redactor.prose)].join('\n\n'),
    prepare: (item) => (item.kind === 'judge' ? prepareCode(item) : prepareText(item)),
  };
}
