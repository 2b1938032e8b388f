/** The closing comment. It is asked last, sees the visible items' results alone, and carries no credit. */
import * as z from 'zod';
import { type Assignment, isMeasured, isWritten } from '../assignment/assignment.js';
import { TWO_SENTENCES } from '../model/chat.js';
import { type Redactor, redactData } from '../submission/redact.js';
import { ADVICE_RULE, secretsOf, tidyAdvice } from './advice.js';
import { dataBlock } from './data-block.js';
import { type ItemResult, objectSchema, type Question } from './question.js';
import { parseReply } from './reply.js';
import { resultsOf, tellResults } from './results.js';
import { systemPrompt } from './system-prompt.js';

/** No item can have this id. */
export const SUMMARY_ID = '(summary)';

function shortfallOf({ item, finding }: ItemResult) {
  if (finding.state !== 'graded') return {};
  const { judgment, notices = [] } = finding;
  if (judgment)
    return { ask: isWritten(item) ? undefined : item.asks?.[0], verdict: judgment.verdict, advice: judgment.advice };
  return isMeasured(item) && notices.length === 0 ? { results: resultsOf(finding) } : { cause: notices[0]?.kind };
}

function tell({ results, ask, verdict, advice, cause }: ReturnType<typeof shortfallOf>, isBrief: boolean) {
  if (results) return tellResults(results, isBrief).replaceAll('\n', ' ');
  return verdict === undefined
    ? (cause ?? 'not assessed')
    : [ask, `Verdict: ${verdict}.`, advice].filter(Boolean).join(' ');
}

/** `courseText` is what the course has shown its students. */
export function summaryQuestion(
  assignment: Assignment,
  results: ItemResult[],
  redactor: Redactor,
  courseText: string,
): Question {
  const { title, feedback, criteria, solution } = assignment;
  const isDone = ({ finding }: ItemResult) => finding.state === 'graded' && finding.fraction === 1;
  // Remarks on what is already right would only draw tips away from what is not.
  const done = results.filter(isDone).map(({ item }) => item.title);
  const left = results.flatMap((each) =>
    isDone(each) ? [] : { title: each.item.title, ...redactData(shortfallOf(each), redactor) },
  );
  const materialFor = (isBrief: boolean) => {
    const list = (lines: string[]) => lines.map((line) => `- ${line}`).join('\n') || '(nothing)';
    const lists = `Done well:\n${list(done)}\n\nNeeds work:\n${list(left.map((each) => `${each.title}: ${tell(each, isBrief)}`))}`;
    return [`# Results${title ? ` for "${title}"` : ''}\n${dataBlock(lists)}`];
  };
  const material = materialFor(false);
  const task = `Write the closing comment.${left.length > 0 ? '' : ' Nothing needs work, so give no tip.'}`;
  const instructions = [
    "Comment on a student's results, adding no fault or praise of your own. Say what went well, if anything did. Then hint, without the fix, at the one or two things that most need work: compiling first, then failing tests.",
    `Reply in JSON, {"comment": "..."}. ${ADVICE_RULE(feedback.language)}`,
  ];
  const secrets = {
    hidden: [...solution.values(), ...criteria.flatMap(({ items }) => items.flatMap(secretsOf))],
    known: [courseText, ...material],
  };
  return {
    id: SUMMARY_ID,
    subject: { title, language: feedback.language, done, left },
    origin: { kind: 'summary', assignment, results, redactor },
    system: systemPrompt({}, instructions.join('\n')),
    material,
    task,
    brief: { material: materialFor(true), task },
    form: () => ({
      schema: objectSchema({ comment: { type: 'string' } }),
      grammar: objectSchema({ comment: TWO_SENTENCES }),
    }),
    read(reply) {
      const { comment } = parseReply(z.object({ comment: z.string() }), reply);
      return { verdict: '', reason: '', advice: comment, evidence: [], passages: [] };
    },
    conclude: (judgment) => ({
      state: 'graded',
      fraction: 0,
      judgment: { ...judgment, advice: tidyAdvice(judgment.advice, secrets) },
    }),
  };
}
