/** What Moodle's worksheet says of a student besides the grade. Its cells are translated, like its headings. */
import { groupBy } from '../../core/group.js';
import { columnOf, folded, type Gradebook, type Listed } from './gradebook.js';

/** Students who have the same words in one column. */
export interface Marked {
  heading: string;
  words: string;
  /** What most others have, where we cannot tell what the words mean. */
  usual?: string;
  students: Listed[];
}

const STATUS = /^(stat(us|ut|o)|esta(do|t))$/;

export const isTranslated = ({ system, rows: [head = []] }: Gradebook): boolean =>
  system === 'Moodle' && columnOf(head, 'identifier') < 0;

/** Moodle skips such a row without a word. */
export function lockTest({ rows }: Gradebook): (student: Listed) => boolean {
  const column = columnOf(rows[0] ?? [], 'grade can be changed');
  return ({ row }) => folded(rows[row]?.[column]) === 'no';
}

/** Those of `students` whose work may be a draft or late or, in a translated sheet, whose grade may be locked. */
export function markedAmong(gradebook: Gradebook, students: readonly Listed[]): Marked[] {
  const { system, rows, column } = gradebook;
  if (system !== 'Moodle') return [];
  const [head = []] = rows;
  const groupsIn = (at: number): Marked[] =>
    [...groupBy(students, ({ row }) => rows[row]?.[at]?.trim() ?? '')].map(([words, students]) => ({
      heading: head[at]?.trim() ?? '',
      words,
      students,
    }));
  const status = head.findIndex((cell) => STATUS.test(folded(cell)));
  if (!isTranslated(gradebook)) return groupsIn(status).filter(({ words }) => /\b(draft|late|reopened)\b/i.test(words));

  // After the maximum come the state of marking, if that is on, whether the grade can be changed, and then dates.
  const states = [column + 2, column + 3].filter((at) => groupsIn(at).every(({ words }) => /^\p{L}\D*$/u.test(words)));
  return [status, ...states].flatMap((at) => {
    const [most, ...others] = groupsIn(at).sort((a, b) => b.students.length - a.students.length);
    const isTie = most?.students.length === others[0]?.students.length;
    return most && isTie ? [most, ...others] : others.map((group) => ({ ...group, usual: most?.words }));
  });
}
