/** The closing comment. It is asked last, sees the visible items' results alone, and carries no credit. */
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { prose } from '../core/finding.js';
import { TWO_SENTENCES } from '../model/chat.js';
import { ADVICE_RULE, type Secrets, tidyAdvice } from './advice.js';
import { dataBlock } from './data-block.js';
import { formerSummary } from './former.js';
import { objectSchema, type Question } from './question.js';
import { parseReply } from './reply.js';
import { systemPrompt } from './system-prompt.js';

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
  const left = results.filter(({ fraction }) => fraction < 1);
  const materialWith = (told: (facts: string) => string) => {
    const faults = left.map((result) => `- ${result.title}: ${told(result.facts)}`);
    const lists = [`Done well:\n${done.join('\n') || '(nothing)'}`, `Needs work:\n${faults.join('\n') || '(nothing)'}`];
    return [`# Results${title ? ` for "${title}"` : ''}\n${dataBlock(lists.join('\n\n'))}`];
  };
  const material = materialWith((facts) => facts.replaceAll('\n', ' '));
  const task = `Write the closing comment.${left.length > 0 ? '' : ' Nothing needs work, so give no tip.'}`;
  const instructions = [
    "Comment on a student's results, adding no fault or praise of your own. Say what went well, if anything did. Then hint, without the fix, at the one or two things that most need work: compiling first, then failing tests.",
    `Reply in JSON, {"comment": "..."}. ${ADVICE_RULE(feedback.language)}`,
  ];
  return {
    id: SUMMARY_ID,
    system: systemPrompt({}, '', instructions.join('\n')),
    material,
    task,
    brief: { material: materialWith((facts) => facts.replace(/\n[\s\S]*/, '')), task },
    formerly: formerSummary(feedback, material, task),
    form: () => ({ schema, grammar: objectSchema({ comment: TWO_SENTENCES }) }),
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
