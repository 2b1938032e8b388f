/** Staff correct some of a written answer's criteria, and the others keep the model's verdicts. */
import { type Item, isWritten } from '../assignment/assignment.js';
import { levelsOn, verdictOn } from '../assignment/criterion-verdicts.js';
import type { Override } from '../assignment/overrides.js';
import { variantOf } from '../assignment/overrides-log.js';
import { type CriterionResult, type Finding, judgmentIn } from '../core/finding.js';
import { weightedCredit } from './findings.js';

/** Each criterion as it now counts. The model's words stay only with its own verdict. Nothing, unless all have one. */
export function correctedCriteria(
  item: Item,
  finding: Finding,
  { criteria: verdicts }: Pick<Override, 'criteria'>,
): CriterionResult[] | undefined {
  if (!verdicts || !isWritten(item)) return undefined;
  const found = judgmentIn(finding)?.answer?.criteria;
  // Such as a blank answer, about which the model was not asked.
  const earnedNothing = finding.state === 'skipped' || (finding.state === 'graded' && !found && finding.fraction === 0);
  const results = item.criteria.flatMap((criterion): CriterionResult | [] => {
    const { name } = criterion;
    const own = found?.find((each) => each.name === name);
    const verdict = Object.hasOwn(verdicts, name) ? verdicts[name] : undefined;
    if (own && (verdict ?? verdictOn(own)) === verdictOn(own)) return own;
    const levels = levelsOn(criterion).toSorted((a, b) => a.credit - b.credit);
    const level = verdict === undefined && earnedNothing ? levels[0] : levels.find((each) => each.name === verdict);
    return level ? { name, pass: level.credit === 1, message: '', verdict: criterion.levels && level.name } : [];
  });
  return results.length === item.criteria.length ? results : undefined;
}

/** The finding as it would read, had the model given staff's verdicts. Its advice on the whole no longer holds. */
export function correctedFinding(item: Item, finding: Finding, override: Override): Finding | undefined {
  const criteria = correctedCriteria(item, finding, override);
  if (!criteria) return undefined;
  const { id, key, taken } = finding;
  const { credit: score = 0 } = override;
  const { passages = [] } = judgmentIn(finding) ?? {};
  const answer = { pass: score === 1, score, criteria };
  const judgment = { verdict: '', reason: '', advice: '', evidence: [], passages, answer };
  return { id, key, taken, state: 'graded', fraction: score, judgment };
}

/** The override with its credit. Nothing, where that rests on a verdict that the model has not given. */
export function withCredit(item: Item, finding: Finding, override: Override): Override | undefined {
  if (override.credit !== undefined) return override;
  const results = correctedCriteria(item, finding, override);
  const credit = results && isWritten(item) ? weightedCredit(item, results) : undefined;
  return credit === undefined ? undefined : variantOf(override, { credit });
}
