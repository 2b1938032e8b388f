/** Releases 0.1 and 0.2 stored and sealed each verdict under a hash of its whole prompt. These are those hashes. */
import { hashOf } from '../core/hash.js';
import type { Question } from '../judge/question.js';
import type { Chat } from '../model/chat.js';
import { prompt01, prompt02 } from './prompts.js';

/** The later release's first. A question of a batch may also have been asked alone, from the review page. */
export function formerKeys(
  question: Question,
  batch: readonly Question[],
  identity: Chat['identity'],
  votes: number,
): string[] {
  const requestOf = ({ origin, retrieval }: Question, isFirstRelease: boolean) => {
    const prompt = origin && (isFirstRelease ? prompt01 : prompt02)(origin);
    const isPinned = typeof retrieval?.choice === 'object';
    const index = isFirstRelease && !isPinned ? retrieval?.retriever.formerHash : retrieval?.retriever.hash;
    return [
      prompt?.system,
      prompt?.material,
      prompt?.task,
      retrieval && hashOf([index, retrieval.choice]),
      prompt?.schema,
    ];
  };
  const keyIn = (asked: readonly Question[], isFirstRelease: boolean) =>
    hashOf([question.id, asked.map((each) => requestOf(each, isFirstRelease)), identity, votes]);
  return question.origin
    ? [keyIn(batch, false), ...(batch.length > 1 ? [keyIn([question], false)] : []), keyIn(batch, true)]
    : [];
}
