/** A repair in words. */
import type { RepairSettings } from '../assignment/settings.js';
import { type Block, listing, prose } from '../core/finding.js';
import type { LineEdit, Repair } from '../core/repair.js';
import { listOf, plural } from '../core/text.js';
import { isConfirmed, type ScoredItem, toCents } from '../policy/score.js';

export function editsAsText(edits: readonly LineEdit[]): string {
  const marked = (mark: string, text: string) => text.split('\n').map((line) => `${mark} ${line}`.trimEnd());
  return edits
    .flatMap(({ file, line, before, after }) => [
      `${file}, line ${line}`,
      ...marked('-', before),
      ...marked('+', after),
    ])
    .join('\n');
}

function placesOf(edits: readonly LineEdit[]): string {
  const places = [...new Set(edits.map(({ file }) => file))].map((file) => {
    const lines = edits.filter((edit) => edit.file === file).map(({ line }) => `${line}`);
    return `line${lines.length > 1 ? 's' : ''} ${listOf(lines)} of ${file}`;
  });
  return listOf(places);
}

export const pointsBack = (scored: ScoredItem): number =>
  scored.override && !isConfirmed(scored) ? 0 : toCents((scored.regained?.credit ?? 0) * scored.worth);

/** `visible` are the items that the student sees. The others' credit would tell of their cases. */
export function repairNotice(
  repairs: readonly Repair[],
  show: RepairSettings['show'],
  visible: readonly ScoredItem[],
): Block[] {
  const back = toCents(visible.reduce((sum, scored) => sum + pointsBack(scored), 0));
  const blocks = repairs.flatMap(({ outcome, edits }) => {
    if (edits.length === 0 || (show === 'none' && (back === 0 || outcome !== 'passes'))) return [];
    const isOne = edits.length === 1 || show === 'none';
    const change =
      show === 'none' ? 'A small change' : `${isOne ? 'One small change' : 'Small changes'} on ${placesOf(edits)}`;
    const effect =
      outcome === 'passes' ? 'all the tests that you can see pass.' : 'your code compile. It would still have a fault.';
    return [
      prose(`${outcome === 'passes' ? 'You are close. ' : ''}${change} ${isOne ? 'makes' : 'make'} ${effect}`),
      ...(show === 'fix' ? [listing('The change', editsAsText(edits))] : []),
    ];
  });
  return [...blocks, ...(back > 0 ? [prose(`For that, you get back ${plural(back, 'point')} on those tests.`)] : [])];
}

export function regainedNotice(scored: ScoredItem): string {
  if (scored.regained?.pending && !scored.override)
    return 'This score is provisional, and may rise: our search for a small fix to your code did not finish. It is listed for the course staff.';
  const back = pointsBack(scored);
  return back > 0 ? `With a small change your code does better here, so you get back ${plural(back, 'point')}.` : '';
}

/** For staff, who always see the edit. */
export function describeRepair({ outcome, edits, slip, tokens = 0, by, review = '' }: Repair): string {
  if (outcome === 'pending') return review;
  if (outcome === 'none') return 'No repair was found.';
  const effect =
    outcome === 'passes' ? 'makes every visible case pass' : 'only makes the code compile, and earns nothing';
  const origin = by === 'model' ? ', which the model proposed,' : '';
  return `A repair of ${plural(tokens, 'token')}${origin} ${effect}. The slip is ${slip}.\n${editsAsText(edits)}`;
}
