/**
 * When earlier work is reused. Resuming a run, a student's next submission, an export and a reviewed zip differ only in
 * where that work comes from.
 */
import { type Finding, judgmentIn } from '../core/finding.js';
import { isSameWork, type SubmissionRecord, type WorkHashes, workOf } from '../core/record.js';
import type { AnswerStore } from '../judge/judge.js';

export interface Prior {
  record?: SubmissionRecord;
  /** Where else the model's answers are kept. The first that knows one gives it, and all keep a new one. */
  answers: readonly AnswerStore[];
  /** Staff have been through the record, so its verdicts and repairs stand, whichever model or machine made them. */
  isReviewed?: boolean;
}

/** A finding, a build, a proposal or a search for a repair. */
export interface Work {
  id?: string;
  key: string;
  definition?: string;
}

export interface Wanted {
  id: string;
  key?: string;
  /** Where given, work that was done to this definition on the same submission stands, whatever its key. */
  standsFor?: string;
}

/** The one rule. `workIn` lists what a record holds of the kind that is wanted, leaving out what did not end. */
export function reusable<Each extends Work>(
  { record }: Prior,
  now: WorkHashes,
  workIn: (record: SubmissionRecord) => Each[],
  { id, key, standsFor }: Wanted,
): Each | undefined {
  const mayStand = standsFor !== undefined && record && isSameWork(workOf(record) ?? '-', now);
  return (record ? workIn(record) : []).find(
    (work) =>
      (work.id ?? id) === id && (work.key === key || (mayStand && (work.definition ?? standsFor) === standsFor)),
  );
}

export const graded = (findings: Iterable<Finding | undefined>) =>
  [...findings].filter((finding) => finding?.state === 'graded');

export const findingsIn = ({ findings }: SubmissionRecord) => graded(findings.values());

/** All the places where the model's answers may be, the earlier record first. */
export function answersIn({ record, answers }: Prior): AnswerStore {
  const recorded = record ? graded([...record.findings.values(), record.summary, ...record.proposals]) : [];
  return {
    async recall(key) {
      const finding = recorded.find((each) => each.key === key);
      const judgment = judgmentIn(finding);
      if (record && finding && judgment) {
        const exchanges = record.exchanges.filter(({ items }) => items.includes(finding.id));
        return { judgment, exchanges, isFromThisRun: true };
      }
      for (const store of answers) {
        const answer = await store.recall(key);
        if (answer) return answer;
      }
      return undefined;
    },
    async keep(key, answer) {
      await Promise.all(answers.map((store) => store.keep(key, answer)));
    },
  };
}
