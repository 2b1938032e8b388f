/** Makes a question of a judge item, and a finding of its answer. */
import type { Assignment, Item } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import { type Evidence, type Graded, type Outcome, pending, skipped } from '../core/finding.js';
import { shorten } from '../core/text.js';
import { type Redactor, redactData } from '../submission/redact.js';
import { secretsOf, tidyAdvice } from './advice.js';
import { type CodeSubject, codePrompt, resultsPart } from './code-prompt.js';
import { readReply, replyForm } from './code-reply.js';
import { isOwnWork, showFiles } from './listing.js';
import { courseOf, type ItemResult, type Question } from './question.js';
import { findLevel } from './reply.js';
import { resultsOf } from './results.js';

/** About 50,000 tokens. */
export const MOST_CODE_CHARACTERS = 200_000;
const MOST_LINES_QUOTED = 4;

/** One program of a submission, with what is known about it. */
export interface Work {
  files: Files<string>;
  build: Graded;
  checks: ItemResult[];
  redactor: Redactor;
}

/** An outcome, where there is nothing to ask. `results` are as the model reads them. */
export function codeQuestion(
  assignment: Assignment,
  item: Item<'judge'>,
  work: Work,
): (Question & { results: string }) | Outcome {
  const size = [...work.files.values()].reduce((sum, source) => sum + source.length, 0);
  if (size > MOST_CODE_CHARACTERS) {
    return pending(
      `The code has ${size} characters, and a model is shown at most ${MOST_CODE_CHARACTERS}. Grade this item yourself.`,
    );
  }
  const files = showFiles(work.files, assignment.starter, work.redactor, item.comments);
  if (!files.some(({ lines }) => lines.some(isOwnWork)))
    return skipped({ kind: 'no-code', hasStarter: assignment.starter.size > 0 });

  const told = (finding: Graded) => redactData(resultsOf(finding), work.redactor);
  const subject: CodeSubject = {
    course: courseOf(assignment, item.statement),
    solution: item.showSolution ? assignment.solution : undefined,
    files: files.map(({ name, lines }) => ({ name, lines })),
    results: [[undefined, told(work.build)]],
    ask: item.ask,
    levels: item.levels.map(({ name, when }) => ({ name, when })),
    examples: item.examples,
    comments: item.comments,
    absence: item.absence,
  };
  for (const { item: check, finding } of work.checks)
    if (finding.state === 'graded') subject.results.push([check.title, told(finding)]);
  const secrets = {
    hidden: [...assignment.solution.values(), ...secretsOf(item)],
    known: [...work.files.values(), ...assignment.starter.values(), item.statement ?? '', item.ask],
  };
  return {
    id: item.id,
    subject,
    origin: { kind: 'code', ...work, assignment, item, files },
    ...codePrompt(subject),
    results: resultsPart(subject),
    form: () => replyForm(item, files),
    read: (reply, passages) => readReply(item, files, passages, reply),
    conclude: (judgment) => ({
      state: 'graded',
      fraction: findLevel(item.levels, judgment.verdict).credit,
      judgment: {
        ...judgment,
        advice: item.feedback && assignment.feedback.advice ? tidyAdvice(judgment.advice, secrets) : '',
      },
      quoted: linesOf(judgment.evidence, work.files),
    }),
  };
}

function linesOf(evidence: readonly Evidence[], files: Files<string>): Graded['quoted'] {
  return [...files].flatMap(([file, source]) => {
    const spans = evidence.filter((each) => each.file === file);
    const lines = [...source.split('\n').entries()]
      .map(([index, text]): [number, string] => [index + 1, shorten(text, 200)])
      .filter(([at]) =>
        spans.some(({ line, lastLine }) => at >= line && at <= lastLine && at < line + MOST_LINES_QUOTED),
      );
    return lines.length > 0 ? { file, lines } : [];
  });
}
