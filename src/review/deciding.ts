/** Turns what staff do in the page into lines of the log. A request is saved whole, once, or not at all. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Item, isWritten, itemsOf } from '../assignment/assignment.js';
import { problemWith, type Verdicts, verdictsIn } from '../assignment/criterion-verdicts.js';
import type { Override } from '../assignment/overrides.js';
import { ID_LENGTH, idOf, isComment } from '../assignment/overrides-log.js';
import { UsageError } from '../core/errors.js';
import { hashOf } from '../core/hash.js';
import { listOf } from '../core/text.js';
import { hasLine } from '../policy/comments.js';
import { isSameAdjustment } from '../policy/conflicts.js';
import { type Entry, overridesFor, stands, TOTAL } from '../policy/overrides.js';
import { isSameCredit } from '../policy/score.js';
import type { Refusal, Request, Saved } from '../report/class/review-api.js';
import { isAboveMaximum, type Row } from '../report/class/student.js';
import { itemNow, StaleView, totalNow } from './changes.js';
import type { Session } from './session.js';

type Signed = Pick<Request<'decide'>, 'by' | 'key' | 'seen'>;
type Decision = Omit<Override, 'submission' | 'by' | 'at' | 'id' | 'work'>;
type Change = Omit<Refusal['changes'][number], 'name'>;
/** For one student: a line to add, or what has changed under staff's hands, or nothing where all is as they want it. */
type Plan = (row: Row, log: ReturnType<typeof overridesFor>) => Decision | Change | undefined;

async function save(session: Session, names: readonly string[], signed: Signed, plan: Plan): Promise<Saved> {
  const { by, key = randomUUID(), seen } = signed;
  const idFor = (name: string) => hashOf([key, name]).slice(0, ID_LENGTH);
  for (;;) {
    if (session.problem) throw new UsageError(`Nothing was saved. First fix this: ${session.problem}`);
    const rows = [...new Set(names)].map((name) => session.row(name));
    const sent = rows.flatMap(({ name }) => session.linesOn(name).filter(({ id }) => id === idFor(name)));
    if (sent[0]) return { ids: sent.map(idOf), at: sent[0].at ?? '' };

    // In a conflict the latest counts, so this must be later than the others, whatever another machine's clock said.
    const times = rows.flatMap(({ name }) => session.linesOn(name)).map(({ at }) => (at ? Date.parse(at) + 1 : 0));
    const at = new Date(times.reduce((latest, time) => Math.max(latest, time), Date.now())).toISOString();
    const [lines, changes]: [Override[], Refusal['changes']] = [[], []];
    for (const row of rows) {
      const { name, work } = row;
      const planned = plan(row, overridesFor(session.assignment, { name }, row.hashes));
      if (!planned) continue;
      if ('now' in planned) changes.push({ name, ...planned });
      else {
        const { replaces, ...decision } = planned;
        const link = replaces?.length ? { replaces: [...new Set(replaces)] } : {};
        lines.push({ submission: name, ...decision, by, at, id: idFor(name), ...link, work });
      }
    }
    if (changes.length > 0) throw new StaleView(changes);
    if (lines.length === 0) return { ids: [], at };
    const saved = await session.add(lines, seen?.tab);
    if (saved) return { ids: lines.map(idOf), at, warning: saved.remarks.join(' ') || undefined };
    await session.refresh();
  }
}

const idsOf = (entries: readonly Entry[]) => entries.map(({ override }) => idOf(override));

export function decide(session: Session, request: Request<'decide'>): Promise<Saved> {
  const item = itemsOf(session.assignment).find(({ id }) => id === request.item);
  if (!item) throw new UsageError(`The rubric has no item "${request.item}".`);
  const { sample } = session;

  return save(session, request.names, request, (row, { entries, holding }) => {
    const cell = row.items.find(({ id }) => id === item.id);
    if (!cell) throw new UsageError(`The submission has no item "${item.id}".`);
    const current = holding.find((each) => each.item === item.id);
    const isBlind = sample?.hidden?.some((each) => each.name === row.name && each.item === item.id);
    // All that staff may know of a sampled verdict is their own answer.
    const shown = isBlind && !current ? { ...cell, credit: undefined } : cell;
    if (session.changes.isUnseen(row.name, item.id, request.seen))
      return { item: item.id, now: shown === cell ? itemNow(cell, current?.by) : 'It is now in the audit.' };

    const found = cell.judgment?.answer && verdictsIn(cell.judgment.answer.criteria);
    const before = isBlind ? current?.criteria : (cell.criteria ?? found);
    const credit = request.credit ?? shown.credit;
    const isAsShown = isSameCredit(credit, shown.credit);
    const verdict = request.criteria
      ? { credit: request.credit, criteria: completed(item, { ...before, ...request.criteria }) }
      : current?.criteria && isAsShown
        ? { credit: current.credit, criteria: before }
        : { credit };
    if ((verdict.credit ?? verdict.criteria) === undefined)
      throw new UsageError('There is no verdict to accept here. Choose one.');
    const feedback = (request.feedback ?? cell.comment) || undefined;

    const isSame = isAsShown || (request.criteria && request.credit === undefined);
    const isConfirmed = isSame && (!request.criteria || isDeepStrictEqual(verdict.criteria, cell.criteria));
    if (cell.isDecided && !cell.hasConflict && isConfirmed && feedback === cell.comment) return undefined;
    const usual = shown.credit === undefined ? 'Graded' : isConfirmed ? 'Confirmed' : 'Changed';
    return {
      item: item.id,
      ...verdict,
      note: request.note ?? (isBlind ? 'Graded blind, for the audit.' : `${usual} in review.`),
      feedback,
      replaces: idsOf(entries.filter((entry) => stands(entry) && entry.override.item === item.id)),
    };
  });
}

/** The line holds every criterion's verdict as staff saw it, so that asking the model again cannot move their grade. */
function completed(item: Item, verdicts: Verdicts): Verdicts {
  const criteria = isWritten(item) ? item.criteria : [];
  const problem = problemWith(verdicts, criteria);
  if (problem) throw new UsageError(`Nothing was saved: ${problem}`);
  const lacking = criteria.flatMap(({ name }) => (Object.hasOwn(verdicts, name) ? [] : `"${name}"`));
  if (lacking.length > 0) throw new UsageError(`Give a verdict on ${listOf(lacking)} too.`);
  return verdicts;
}

/** Whether each of those ids names a decision of that sort which still stands. */
const allStand = (ids: readonly string[], entries: readonly Entry[], isOfSort: (line: Override) => boolean) =>
  ids.every((id) => idsOf(entries.filter((entry) => stands(entry) && isOfSort(entry.override))).includes(id));

export async function adjust(session: Session, request: Request<'adjust'>): Promise<Saved> {
  const { name, adjust, note, feedback, replaces = [] } = request;
  const saved = await save(session, [name], request, (row, { entries }) => {
    const isAdjustment = (line: Override) => line.adjust !== undefined;
    if (session.changes.isUnseen(name, TOTAL, request.seen) || !allStand(replaces, entries, isAdjustment))
      return { now: totalNow(row) };
    const others = entries.filter((entry) => stands(entry) && !replaces.includes(idOf(entry.override)));
    const decision = { adjust, note, feedback: feedback || undefined, replaces };
    const same = others.find(({ override }) => isSameAdjustment(override, { submission: name, ...decision }));
    if (same) {
      const who = same.override.by ?? 'Somebody';
      throw new UsageError(`${who} has made this adjustment already. To make it a second time, give another note.`);
    }
    const replaced = entries.filter(({ override }) => replaces.includes(idOf(override)));
    return { ...decision, waive_late: replaced.some(({ override }) => override.waive_late) || undefined };
  });
  const row = session.row(name);
  const warning = isAboveMaximum(row)
    ? `The total is now ${row.score}, which is above the maximum of ${row.max}.`
    : -adjust > row.max
      ? `That takes off more than the maximum of ${row.max}.`
      : undefined;
  return { ...saved, warning };
}

export async function comment(session: Session, request: Request<'comment'>): Promise<Saved> {
  const { name, file, line, feedback, replaces = [] } = request;
  const { sources } = await session.student(name);
  if (!hasLine(new Map(sources).get(file), line)) throw new UsageError(`The work has no line ${line} in that file.`);
  return save(session, [name], request, (_, { entries, holding }) => {
    if (!allStand(replaces, entries, isComment)) return { now: 'The comment has been changed or taken back.' };
    const isThere = holding.some((each) => each.file === file && each.line === line && each.feedback === feedback);
    return isThere && replaces.length === 0 ? undefined : { file, line, note: 'A comment.', feedback, replaces };
  });
}

export function undo(session: Session, request: Request<'undo'>): Promise<Saved> {
  const ids = new Set(request.ids);
  const isWanted = (line: Override) => ids.has(idOf(line)) || (request.at !== undefined && line.at === request.at);
  return save(session, request.names, request, (row, { entries, holding }) => {
    const wanted = entries.filter(({ override, status }) => isWanted(override) && status !== 'undone');
    const replaced = wanted.find(({ status }) => status === 'replaced')?.override;
    if (!replaced || wanted.some(stands))
      return wanted.length > 0 ? { note: 'Taken back.', replaces: idsOf(wanted) } : undefined;
    const cell = row.items.find(({ id }) => id === replaced.item);
    if (cell) return { item: cell.id, now: itemNow(cell, holding.find(({ item }) => item === cell.id)?.by) };
    return { now: isComment(replaced) ? 'The comment has been changed.' : totalNow(row) };
  });
}
