/**
 * overrides.yaml as a log. Lines are only added, and a change or an undo names what it replaces. What stands then
 * follows from those names alone, so git may put the lines in any order, or keep one twice.
 */
import { groupBy } from '../core/group.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { listOf } from '../core/text.js';
import { bareName, type Override } from './overrides.js';

export const ID_LENGTH = 8;

/** All that a line says. Its `work` is left out, since that is added later. */
export const contentOf = onceEach(({ work: _, submission, ...rest }: Override) =>
  hashOf([
    bareName(submission),
    Object.entries(rest)
      .filter(([, value]) => value !== undefined)
      .sort(),
  ]),
);

const origins = new WeakMap<Override, Override>();

/** A part of a line, or the line with what follows from it. It goes by the line's id. */
export function variantOf(line: Override, changes: Partial<Override>): Override {
  const variant = { ...line, ...changes };
  origins.set(variant, origins.get(line) ?? line);
  return variant;
}

/** A line without an `id` has one all the same. One with a time keeps it when its points are edited. */
export const idOf = onceEach((variant: Override): string => {
  const override = origins.get(variant) ?? variant;
  const { id, submission, item, file, line, note, by, at } = override;
  const made = () => (at ? hashOf([bareName(submission), item, file, line, note, by, at]) : contentOf(override));
  return id ?? made().slice(0, ID_LENGTH);
});

export const isComment = ({ file }: Override): boolean => file !== undefined;
export const isUndo = ({ item, adjust, waive_late, file }: Override): boolean =>
  (item ?? adjust ?? waive_late ?? file) === undefined;

/** What a decision is about: an item, a comment or the total. */
export const subjectOf = (override: Override): string =>
  override.item ?? (isComment(override) ? '(comment)' : '(total)');

/** A reviewed class has thousands. */
export const bySubmission = onceEach((overrides: readonly Override[]) =>
  groupBy(overrides, ({ submission }) => bareName(submission)),
);

export type Fate = 'stands' | 'replaced' | 'undone';

/** Of one submission's lines. Once a change is undone, what it replaced stands again. */
export function readLog(lines: readonly Override[]) {
  const byId = groupBy(lines, idOf);

  function isUndone(id: string, path: readonly string[] = []): boolean {
    const undos = lines.filter((each) => isUndo(each) && each.replaces?.includes(id));
    return !path.includes(id) && undos.some((undo) => !isUndone(idOf(undo), [...path, id]));
  }

  /** The ids of what it replaces, and of what that replaced in turn. */
  const forerunnersOf = onceEach((line: Override) => {
    const ids = new Set(line.replaces);
    for (const id of ids)
      for (const older of byId.get(id)?.flatMap(({ replaces = [] }) => replaces) ?? []) ids.add(older);
    return ids;
  });

  const changes = lines.filter((each) => each.replaces && !isUndo(each) && !isUndone(idOf(each)));

  function fateOf(line: Override): Fate {
    const id = idOf(line);
    // One line may decide both an item and the total. A change to either leaves the other.
    const isAboutAnother = (change: Override) =>
      subjectOf(change) !== subjectOf(line) && byId.get(id)?.some((part) => subjectOf(part) === subjectOf(change));
    if (isUndone(id)) return 'undone';
    return changes.some((each) => forerunnersOf(each).has(id) && !isAboutAnother(each)) ? 'replaced' : 'stands';
  }
  return { fateOf, forerunnersOf };
}

/** Sentences for staff, on the lines that do not do what they seem to. `names` are those of the class. */
export function idleLines(overrides: readonly Override[], names: readonly string[]): string[] {
  const known = new Set(names.map(bareName));
  const strays: string[] = [];
  const others: string[] = [];
  for (const [name, lines] of bySubmission(overrides)) {
    const submission = lines[0]?.submission ?? name;
    if (!known.has(name)) {
      const { fateOf } = readLog(lines);
      if (lines.some((line) => !isUndo(line) && fateOf(line) === 'stands')) strays.push(submission);
    }
    for (const [index, { replaces = [] }] of lines.entries()) {
      for (const id of replaces) {
        const last = lines.findLastIndex((line) => idOf(line) === id);
        if (last < 0)
          others.push(`An override for ${submission} replaces "${id}", a line that has been edited or deleted since.`);
        else if (last > index && !lines[last]?.id && lines.slice(0, index).some((line) => idOf(line) === id))
          others.push(
            `The override "${lines[last]?.note}" for ${submission} repeats one that was replaced, so it does not count. To make it again, give it another note.`,
          );
      }
    }
  }
  const lapsed = `The overrides for ${listOf(strays, 50)} have lapsed: the class has no such submission.`;
  return [...(strays.length > 0 ? [lapsed] : []), ...new Set(others)];
}
