/** Makes graded examples of staff's decisions. */
import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fs from 'fs-extra';
import {
  type Assignment,
  type Example,
  isJudged,
  isWritten,
  itemsOf,
  type JudgedItem,
} from '../assignment/assignment.js';
import { verdictFor } from '../assignment/kinds/text.js';
import { UsageError } from '../core/errors.js';
import { isCFile, writeAtomically } from '../core/files.js';
import { sha256 } from '../core/hash.js';
import { withoutComments } from '../judge/listing.js';
import { overridesFor } from '../policy/overrides.js';
import { isSameCredit } from '../policy/score.js';
import { redactorFor } from '../report/class/detail.js';
import { answerTo, sourcesFor } from '../report/class/sources.js';
import { criteriaOf, type Row, type Student } from '../report/class/student.js';
import { editItem, rewriteRubric } from './rubric-edit.js';
import type { Session } from './session.js';

export type NewExample = Example & { file: string };

/** The student's work on the item, as a model may see it: with no name, and with comments only where they are judged. */
export function workAsExample(assignment: Assignment, item: JudgedItem, student: Student): string {
  const redactor = redactorFor(student, assignment);
  if (isWritten(item)) return `${redactor.prose(answerTo(item, student)).trim()}\n`;
  const code = sourcesFor(item, student).filter(([path]) => isCFile(path));
  const texts = code.map(([path, text]) => redactor.code(item.comments ? text : withoutComments(path, text)));
  return `${texts
    .join('\n')
    .replace(/[ \t]+$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim()}\n`;
}

export const examplesOf = ({ examples }: JudgedItem): string[] => examples.map(({ text }) => text.trim());

export const isExample = (item: JudgedItem, { text }: Example): boolean => examplesOf(item).includes(text.trim());

/** Nothing, unless staff have decided the item, with one of its own verdicts. */
function gradeAsExample(item: JudgedItem, { audit }: Student): Pick<Example, 'verdict' | 'criteria'> | undefined {
  const entry = audit.findings.find(({ id }) => id === item.id);
  if (!entry?.override) return undefined;
  const { credit } = entry.override;
  const verdict = isWritten(item)
    ? verdictFor(credit)
    : item.levels.find((level) => isSameCredit(level.credit, credit))?.name;
  return verdict === undefined ? undefined : { verdict, criteria: criteriaOf(item, entry) };
}

export function exampleFrom(assignment: Assignment, item: JudgedItem, student: Student): NewExample {
  if (!student.audit.findings.some(({ id, override }) => id === item.id && override))
    throw new UsageError('Decide this item first: an example needs your verdict.');
  const grade = gradeAsExample(item, student);
  if (!grade)
    throw new UsageError("An example needs one of the item's own verdicts, and this decision lies between them.");
  const text = workAsExample(assignment, item, student);
  if (text.trim() === '') throw new UsageError('There is no work here to make an example of.');
  return { file: fileFor(item, student, text), text, ...grade };
}

function fileFor(item: JudgedItem, student: Student, text: string): string {
  const extension = isWritten(item)
    ? '.txt'
    : posix.extname(sourcesFor(item, student).findLast(([path]) => isCFile(path))?.[0] ?? '.c');
  return `examples/${item.id}-${sha256(text).slice(0, 8)}${extension}`;
}

/** An example follows the decision that it was made from. Resolves to what became of each, in a sentence. */
export async function reviseExamples(session: Session, rows: readonly Row[]): Promise<string[]> {
  const remarks: string[] = [];
  const taught = itemsOf(session.assignment).filter((item) => isJudged(item) && item.examples.length > 0);
  for (const row of taught.length > 0 ? rows : []) {
    const { entries } = overridesFor(session.assignment, row, row.hashes);
    const changed = entries.flatMap(({ override, status }) => (status === 'counts' ? [] : (override.item ?? [])));
    for (const { id } of taught.filter(({ id }) => changed.includes(id))) {
      // The decision itself is saved by now, whatever is wrong with the rubric.
      const remark = await reviseExample(session, id, row).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
        return `Its example still has the old verdict. ${error.message}`;
      });
      if (remark) remarks.push(remark);
    }
  }
  return [...new Set(remarks)];
}

async function reviseExample(session: Session, id: string, row: Row): Promise<string | undefined> {
  const { assignment } = session;
  const item = judgedItem(assignment, id);
  const student = await session.student(row.name);
  const text = workAsExample(assignment, item, student);
  const [example, file] = [
    item.examples.find((each) => each.text.trim() === text.trim()),
    fileFor(item, student, text),
  ];
  // An example under another name is the instructor's own.
  if (!example || !assignment.sources.has(file)) return undefined;

  // It may have been made from another student's decision on the same work.
  const cellOf = ({ items }: Row) => items.find((each) => each.id === id);
  const alike = session.students.filter(
    (each) => cellOf(each)?.isDecided && cellOf(each)?.similar === cellOf(row)?.similar,
  );
  for (const { name } of alike) {
    const other = await session.student(name);
    const { verdict, criteria } = gradeAsExample(item, other) ?? {};
    const isUpheld = verdict === example.verdict && isDeepStrictEqual(example.criteria ?? criteria, criteria);
    if (isUpheld && workAsExample(assignment, item, other) === text) return undefined;
  }

  const grade = gradeAsExample(item, student);
  await changeRubric(assignment, item, {}, grade ? [{ ...example, ...grade, text, file }] : [], [file]);
  await session.followExamples();
  if (!session.assignment.sources.has(file)) await fs.remove(join(assignment.folder, file));
  return grade ? 'The example that was made from it now has the new verdict.' : 'Its example has left the rubric.';
}

export function judgedItem(assignment: Assignment, id: string): JudgedItem {
  const item = itemsOf(assignment)
    .filter(isJudged)
    .find((each) => each.id === id);
  if (!item) throw new UsageError(`No model judges an item "${id}".`);
  return item;
}

/** `dropped` are the files of examples to take out. */
export async function changeRubric(
  assignment: Assignment,
  item: JudgedItem,
  wording: Readonly<Record<string, string>>,
  examples: readonly NewExample[],
  dropped: readonly string[] = [],
): Promise<Assignment> {
  for (const { file, text } of examples) await writeAtomically(join(assignment.folder, file), text);
  const entries = examples.map(({ file, verdict, criteria, why }) => ({ file, verdict, criteria, why }));
  return rewriteRubric(assignment, (rubric) => editItem(rubric, item, wording, entries, dropped));
}
