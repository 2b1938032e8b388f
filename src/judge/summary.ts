/** The closing comment. It is asked last, sees the visible items' results alone, and carries no credit. */
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { prose } from '../core/finding.js';
import { ADVICE_RULE, type Secrets, tidyAdvice } from './advice.js';
import { DATA_BLOCK_RULE, dataBlock } from './data-block.js';
import { objectSchema, type Question } from './question.js';
import { parseReply } from './reply.js';

/** No item can have this id. */
export const SUMMARY_ID = '(summary)';

export interface Result {
  title: string;
  fraction: number;
  /** Already redacted. */
  facts: string;
}

export function summaryQuestion(
  { title, feedback }: Assignment,
  results: readonly Result[],
  secrets: Secrets,
): Question {
  const schema = objectSchema({ comment: { type: 'string' } });
  // Remarks on what is already right would only draw tips away from what is not.
  const done = results.filter(({ fraction }) => fraction === 1).map((result) => `- ${result.title}`);
  const left = results
    .filter(({ fraction }) => fraction < 1)
    .map((result) => `- ${result.title}: ${result.facts.replaceAll('\n', ' ')}`);
  const lists = [`Done well:\n${done.join('\n') || '(nothing)'}`, `Needs work:\n${left.join('\n') || '(nothing)'}`];
  return {
    id: SUMMARY_ID,
    system: [
      "You are a teaching assistant in a C course. You write the closing comment on a student's graded work.",
      'The results are final: agree with them, and add no fault or praise that they do not show. Say in one sentence what went well, if anything did. Then give a tip on the one or two most important things that need work, if there are any: code that does not compile comes first, and then failing tests. Hint, and do not write the fix.',
      DATA_BLOCK_RULE,
      `Reply with one JSON object, {"comment": "..."}. ${ADVICE_RULE(feedback.language)}`,
    ].join('\n\n'),
    material: [`# Results${title ? ` for "${title}"` : ''}\n${dataBlock(lists.join('\n\n'))}`],
    task: `Write the closing comment.${left.length > 0 ? '' : ' Nothing needs work, so give no tip.'}`,
    form: () => ({ schema, grammar: schema }),
    read(reply) {
      const { comment } = parseReply(z.object({ comment: z.string() }), reply);
      return { verdict: '', reason: '', advice: comment, evidence: [], passages: [] };
    },
    conclude(judgment) {
      const advice = tidyAdvice(judgment.advice, secrets);
      return {
        state: 'graded',
        fraction: 0,
        feedback: advice ? [prose(advice)] : [],
        judgment: { ...judgment, advice },
      };
    },
  };
}
