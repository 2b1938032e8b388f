/** Finds each submission's rows in the instructor's sheet. */
import { UsageError } from '../../core/errors.js';
import { groupBy } from '../../core/group.js';
import type { Entry } from '../roster.js';
import { folded, type Gradebook, type Listed } from './gradebook.js';

/** Moodle leaves some characters out of a file's name. */
const lettersOf = (text?: string) => folded(text).replace(/[^\p{L}\d]/gu, '');

function finderFor({ students }: Gradebook): (entry: Entry) => Listed[] {
  const byId = groupBy(students, ({ id }) => id);
  const marks = students.flatMap((student) => student.marks.map((mark) => ({ mark, student })));
  const lookUpBy = (keyOf: (mark: string) => string) => {
    const groups = groupBy(marks, ({ mark }) => keyOf(mark));
    return (mark = '') => (keyOf(mark) ? (groups.get(keyOf(mark)) ?? []) : []).map(({ student }) => student);
  };
  // A spreadsheet drops leading zeros.
  const [withMark, inGroup] = [lookUpBy((mark) => folded(mark).replace(/^0+/, '')), lookUpBy(lettersOf)];
  const onlyWith = (mark?: string) => (new Set(withMark(mark).map(({ id }) => id)).size === 1 ? withMark(mark) : []);

  return ({ sender, people, name }) => {
    if (!sender) {
      const found = people.map(({ email, id }) => [onlyWith(email), onlyWith(id)].find(({ length }) => length) ?? []);
      return people.length > 0 ? found.flat() : onlyWith(name);
    }
    const own = byId.get(sender.id ?? '') ?? [];
    if (sender.system === 'Canvas') return own;
    // A group's number may be some participant's too.
    const isOwn = own.some(({ person }) => person.name && lettersOf(sender.name).endsWith(lettersOf(person.name)));
    const members = inGroup(sender.name).filter(({ person }) => lettersOf(person.name) !== lettersOf(sender.name));
    return members.length > 0 && !isOwn ? members : own;
  };
}

/** The sheet with its rows tied to submissions, and the entries with the names that the sheet has for them. */
export function match(gradebook: Gradebook, entries: readonly Entry[]): { gradebook: Gradebook; entries: Entry[] } {
  const { system } = gradebook;
  const other = entries.find(({ sender }) => sender && sender.system !== system)?.sender?.system;
  if (other) throw new UsageError(`The download is ${other}'s, and the sheet is ${system}'s.`);
  const students = gradebook.students.map((student): Listed => ({ ...student, submissions: [] }));
  const rowsOf = finderFor({ ...gradebook, students });
  const named = entries.map((entry) => {
    const rows = [...new Set(rowsOf(entry))];
    for (const { submissions } of rows) submissions.push(entry.name);
    // Blind marking stays blind, whatever the sheet shows.
    const people = entry.sender?.name ? rows.map(({ person }) => person).filter(({ name }) => name) : [];
    return people.length > 0 ? { ...entry, people } : entry;
  });
  return { gradebook: { ...gradebook, students }, entries: named };
}
