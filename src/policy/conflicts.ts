/** Several decisions may stand on one thing, as after a merge. The latest counts for now, and staff are told. */
import { distance } from 'fastest-levenshtein';
import type { Override } from '../assignment/overrides.js';
import { idOf, isComment, variantOf } from '../assignment/overrides-log.js';
import { groupBy } from '../core/group.js';
import { percent, shorten } from '../core/text.js';
import type { Entry } from './overrides.js';
import { isSameCredit } from './score.js';

type Forerunners = (line: Override) => ReadonlySet<string>;

/** `standing` comes latest first, and each entry is marked with what became of it. */
export function settleConflicts(standing: readonly Entry[], forerunnersOf: Forerunners) {
  const holding: Override[] = [];
  const conflicts: { item?: string; reason: string }[] = [];
  for (const [item, entries] of groupBy(standing, ({ override }) => override.item)) {
    const settled = item === undefined ? onTotal(entries, forerunnersOf) : onItem(entries);
    holding.push(...settled.holding);
    conflicts.push(...settled.reasons.map((reason) => ({ item, reason })));
  }
  return { holding, conflicts };
}

const differ = (a?: string, b?: string) => a !== undefined && b !== undefined && a !== b;

const agreeOnCredit = (a: Override, b: Override) =>
  (a.credit === b.credit || isSameCredit(a.credit, b.credit)) &&
  !Object.entries(a.criteria ?? {}).some(([name, verdict]) => differ(verdict, b.criteria?.[name]));

const agree = (a: Override, b: Override) => agreeOnCredit(a, b) && !differ(a.feedback, b.feedback);

/** The latest gains what only the others say: feedback for the same credit, or a verdict on another criterion. */
function onItem(entries: readonly Entry[]) {
  const all = entries.map(({ override }) => override);
  const [latest] = all as [Override];
  if (all.length === 1) return { holding: all, reasons: [] };
  const merged = variantOf(latest, {
    criteria: latest.criteria && Object.assign({}, ...all.map(({ criteria }) => criteria).reverse()),
    feedback: all.find((each) => each.feedback && agreeOnCredit(each, latest))?.feedback,
  });
  if (all.every((a) => all.every((b) => agree(a, b)))) return { holding: [merged], reasons: [] };
  for (const entry of entries) {
    entry.conflict = all;
    if (!agree(entry.override, merged)) entry.status = 'outweighed';
  }
  return {
    holding: [merged],
    reasons: [`Decisions conflict: ${all.map(describe).join('; ')}. The first of these counts until you decide again.`],
  };
}

const wordsOf = (text = '') => text.toLowerCase().replace(/[\s\p{P}]+/gu, '');

export const isSameAdjustment = (a: Override, b: Override): boolean =>
  a.adjust === b.adjust && wordsOf(a.note) === wordsOf(b.note) && !differ(a.feedback, b.feedback);

/** As after a typing error was corrected, or a few words were added. */
function isReworded(a: Override, b: Override): boolean {
  const [shorter = '', longer = ''] = [a, b].map(({ note }) => wordsOf(note)).sort((x, y) => x.length - y.length);
  return a.adjust === b.adjust && (longer.includes(shorter) || distance(shorter, longer) <= longer.length / 3);
}

function onTotal(entries: readonly Entry[], forerunnersOf: Forerunners) {
  const lineOf = (override: Override) => [idOf(override), ...forerunnersOf(override)];
  const isOne = (a: Override, b: Override) => isSameAdjustment(a, b) || lineOf(a).some((id) => lineOf(b).includes(id));
  // Two TAs seldom give one fault the same words, and a line that was edited by hand may come back in a merge.
  const mayBeOne = (a: Override, b: Override) =>
    (a.adjust === b.adjust && a.by !== b.by) ||
    (!a.id && !b.id && !a.at && !b.at && (a.note === b.note || isReworded(a, b)));

  const adjustments = entries.filter(({ override }) => override.adjust !== undefined);
  const all = adjustments.map(({ override }) => override);
  const reasons = adjustments.flatMap((entry, index) => {
    const rivals = all.filter((other) => isOne(entry.override, other) || mayBeOne(entry.override, other));
    if (rivals.length === 1) return [];
    entry.conflict = rivals;
    if (all.slice(0, index).some((later) => isOne(entry.override, later))) entry.status = 'outweighed';
    const outcome = rivals.every((a) => rivals.every((b) => isOne(a, b)))
      ? 'Only the first of these counts'
      : 'Each different one counts';
    return `One adjustment may have been made twice: ${rivals.map(describe).join('; ')}. ${outcome} until you settle it.`;
  });
  const holding = entries.flatMap(({ override, status }) =>
    // A waiver on the same line is in no conflict.
    status === 'counts' ? override : override.waive_late ? variantOf(override, { adjust: undefined }) : [],
  );
  return { holding, reasons: [...new Set(reasons)] };
}

/** For staff: what it decides, who made it, and the id by which to replace it. */
export function describe(override: Override): string {
  const { credit, criteria = {}, adjust, note, feedback, by } = override;
  const what = [
    credit !== undefined && percent(credit),
    ...Object.entries(criteria).map(([name, verdict]) => `${name} ${verdict}`),
    adjust !== undefined && `${adjust > 0 ? '+' : ''}${adjust} for "${shorten(note, 60)}"`,
    isComment(override) && `a comment at line ${override.line}`,
    feedback && `with the feedback "${shorten(feedback, 60)}"`,
  ];
  return `${what.filter(Boolean).join(', ')} (${by ? `by ${by}, ` : ''}id ${idOf(override)})`;
}
