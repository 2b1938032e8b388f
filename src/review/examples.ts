/** Makes graded examples of staff's decisions. */
import { join, posix } from 'node:path';
import fs from 'fs-extra';
import { type Assignment, type Example, isWritten, type JudgedItem } from '../assignment/assignment.js';
import { verdictFor } from '../assignment/kinds/text.js';
import { assignmentFrom } from '../assignment/load.js';
import { UsageError } from '../core/errors.js';
import { isCFile, writeAtomically } from '../core/files.js';
import { sha256 } from '../core/hash.js';
import { decodeText } from '../documents/decode.js';
import { withoutComments } from '../judge/listing.js';
import { redactorFor } from '../report/class/detail.js';
import { answerTo, sourcesFor } from '../report/class/sources.js';
import type { Student } from '../report/class/student.js';
import { editItem } from './rubric-edit.js';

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

export function exampleFrom(assignment: Assignment, item: JudgedItem, student: Student): NewExample {
  const credit = student.audit.findings.find(({ id }) => id === item.id)?.override?.credit;
  if (credit === undefined) throw new UsageError('Decide this item first: an example needs your verdict.');
  const verdict = isWritten(item)
    ? verdictFor(credit)
    : item.levels.find((level) => Math.abs(level.credit - credit) < 0.005)?.name;
  if (!verdict)
    throw new UsageError("An example needs one of the item's own verdicts, and this decision lies between them.");
  const text = workAsExample(assignment, item, student);
  if (text.trim() === '') throw new UsageError('There is no work here to make an example of.');
  if (examplesOf(item).includes(text.trim())) throw new UsageError('This work is an example already.');
  const extension = isWritten(item)
    ? '.txt'
    : posix.extname(sourcesFor(item, student).findLast(([path]) => isCFile(path))?.[0] ?? '.c');
  return { file: `examples/${item.id}-${sha256(text).slice(0, 8)}${extension}`, text, verdict };
}

/** Writes nothing to the rubric unless the result loads. */
export async function changeRubric(
  { rubricPath, folder }: Assignment,
  item: JudgedItem,
  wording: Readonly<Record<string, string>>,
  examples: readonly NewExample[],
): Promise<Assignment> {
  for (const { file, text } of examples) await writeAtomically(join(folder, file), text);
  const bytes = await fs.readFile(rubricPath);
  const text = editItem(
    decodeText(bytes),
    item,
    wording,
    examples.map(({ file, verdict }) => ({ file, verdict })),
  );
  const changed = await assignmentFrom(rubricPath, Buffer.from(text), {});
  await writeAtomically(rubricPath, bytes.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  return changed;
}
