/** Makes a question of a judge item, and feedback of its answer. */
import type { Assignment, Item } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import {
  type Block,
  type Evidence,
  type Graded,
  type Judgment,
  listing,
  type Outcome,
  pending,
  prose,
  skipped,
} from '../core/finding.js';
import { excerpt } from '../core/text.js';
import type { Redactor } from '../submission/redact.js';
import { readingNote } from '../textbook/passage.js';
import { secretsOf, tidyAdvice } from './advice.js';
import { assignmentPart, codeInstructions, solutionPart, taskPart, workPart } from './code-prompt.js';
import { readReply, replyForm } from './code-reply.js';
import { formerCodeQuestion } from './former.js';
import { isOwnWork, showFiles } from './listing.js';
import type { Question } from './question.js';
import { findLevel } from './reply.js';
import { systemPrompt } from './system-prompt.js';

/** About 50,000 tokens. */
export const MOST_CODE_CHARACTERS = 200_000;
const MOST_LINES_QUOTED = 4;

/** One program of a submission, with what is known about it. */
export interface Work {
  files: Files<string>;
  /** The compiler's and the visible tests' results. */
  facts: string;
  redactor: Redactor;
}

/** An outcome, where there is nothing to ask. */
export function codeQuestion(assignment: Assignment, item: Item<'judge'>, work: Work): Question | Outcome {
  const size = [...work.files.values()].reduce((sum, source) => sum + source.length, 0);
  if (size > MOST_CODE_CHARACTERS) {
    return pending(
      `The code has ${size} characters, and a model is shown at most ${MOST_CODE_CHARACTERS}. Grade this item yourself.`,
    );
  }
  const files = showFiles(work.files, assignment.starter, work.redactor, item.comments);
  if (!files.some(({ lines }) => lines.some(isOwnWork))) {
    const cause = assignment.starter.size > 0 ? 'adds no code to the starter code' : 'has no code in it';
    return skipped(`Your submission ${cause}, so there is nothing to grade.`);
  }
  const secrets = {
    hidden: [...assignment.solution.values(), ...secretsOf(item)],
    known: [...work.files.values(), ...assignment.starter.values(), item.statement ?? '', item.ask],
  };
  const background = assignmentPart(assignment, item.statement);
  const solution = item.showSolution ? solutionPart(assignment) : '';
  const facts = work.redactor.output(work.facts);
  const material = [solution, workPart(files, facts, item.comments)];
  return {
    id: item.id,
    system: systemPrompt(assignment.feedback, background, codeInstructions(assignment.feedback.language)),
    material,
    formerly: formerCodeQuestion(assignment.feedback, item, [background, ...material]),
    task: taskPart(item),
    brief: {
      material: [solution, workPart(files, facts.replace(/^Failed: .*\n?/gm, ''), item.comments, false)],
      task: `${taskPart(item)}\n\nMany submissions fall short. Quote the line that most goes against the item, if any does. Give feedback on this item alone: ${item.ask}`,
    },
    form: () => replyForm(item, files),
    read: (reply, passages) => readReply(item, files, passages, reply),
    conclude(judgment) {
      const advice = item.feedback && assignment.feedback.advice ? tidyAdvice(judgment.advice, secrets) : undefined;
      return present(item, { ...judgment, advice: advice ?? '' }, advice === undefined ? undefined : work.files);
    },
  };
}

/** Without `files`, the student gets the verdict alone. */
function present(item: Item<'judge'>, judgment: Judgment, files: Files<string> | undefined): Graded {
  const level = findLevel(item.levels, judgment.verdict);
  const citations = [...new Set(judgment.passages.map(({ citation }) => citation))];
  const details = files && [
    ...(judgment.advice ? [prose(judgment.advice)] : []),
    ...quoteEvidence(judgment.evidence, files),
    ...(citations.length > 0 ? [prose(readingNote(citations))] : []),
  ];
  return {
    state: 'graded',
    fraction: level.credit,
    feedback: [
      prose(`What we looked for: ${item.ask}`),
      prose(`Verdict: ${level.name}.${level.when ? ` ${level.when}` : ''}`),
      ...(details ?? []),
    ],
    facts: `${item.ask} Verdict: ${level.name}. ${judgment.advice}`.trim(),
    judgment,
  };
}

function quoteEvidence(evidence: readonly Evidence[], files: Files<string>): Block[] {
  return [...files].flatMap(([path, source]) => {
    const spans = evidence.filter(({ file }) => file === path);
    const isQuoted = (number: number) =>
      spans.some(({ line, lastLine }) => number >= line && number <= lastLine && number < line + MOST_LINES_QUOTED);
    const rows = source
      .split('\n')
      .flatMap((text, index) => (isQuoted(index + 1) ? `${String(index + 1).padStart(4)} | ${text}` : []));
    return rows.length > 0 ? listing(path, excerpt(rows.join('\n'))) : [];
  });
}
