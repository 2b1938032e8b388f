/** Asks the model for data that is no verdict, such as a rubric or a repair. */
import * as z from 'zod';
import { GraderFault } from '../core/errors.js';
import { type Finding, type Graded, judgmentIn } from '../core/finding.js';
import { type Judge, judge } from './judge.js';
import type { Question } from './question.js';
import { parseReply } from './reply.js';

/** The data travels as a verdict's reason, so that it is stored and carried as a verdict is. */
export async function askForProposal<Shape extends z.ZodType>(
  prompt: Pick<Question, 'id' | 'subject' | 'origin' | 'system' | 'material' | 'task' | 'moreTokens'>,
  shape: Shape,
  asker: Omit<Judge, 'votes'>,
): Promise<Finding & Graded> {
  const { $schema: _, ...schema } = z.toJSONSchema(shape);
  const question: Question = {
    ...prompt,
    form: () => ({ schema, grammar: schema }),
    read: (reply) => ({
      verdict: '',
      reason: JSON.stringify(parseReply(shape, reply)),
      advice: '',
      evidence: [],
      passages: [],
    }),
    conclude: (judgment) => ({ state: 'graded', fraction: 0, judgment }),
  };
  const [finding] = await judge([question], { ...asker, votes: 1 });
  if (finding?.state !== 'graded') throw new GraderFault(`The model proposed nothing. ${finding?.review}`);
  return finding;
}

export const proposalIn = <Shape extends z.ZodType>(finding: Finding, shape: Shape): z.output<Shape> =>
  shape.parse(JSON.parse(judgmentIn(finding)?.reason ?? ''));
