/** Saves staff's note on a mistake in the rubric, with one student's program to show it. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { type Assignment, hasCases, type ItemWithCases, itemsOf } from '../assignment/assignment.js';
import { CourseFiles } from '../assignment/course-files.js';
import { answerOn, type Mistake, mistakesOn, nameOf } from '../assignment/mistakes.js';
import { keepAnswers } from '../assignment/witness.js';
import { UsageError } from '../core/errors.js';
import { isCFile, writeAtomically } from '../core/files.js';
import { hashOf } from '../core/hash.js';
import { withoutComments } from '../judge/listing.js';
import { behaviourOf } from '../policy/mistakes.js';
import { redactorFor } from '../report/class/detail.js';
import type { Request } from '../report/class/review-api.js';
import { sourcesFor } from '../report/class/sources.js';
import type { Student } from '../report/class/student.js';
import { editList, type ListChange, rewriteRubric } from './rubric-edit.js';
import type { Session } from './session.js';

/** A program that was saved from here. */
const SAVED = /^mistakes\/[\w.-]+-[0-9a-f]{8}$/;

/** Adds a note, rewords one or, without `say`, takes one out. Nothing is compiled: the run knows the program's behaviour. */
export async function saveNote(session: Session, { item: id, name, was, say }: Request<'note'>): Promise<object> {
  const { assignment, problem } = session;
  if (problem) throw new UsageError(`Nothing was saved. First fix this: ${problem}`);
  const student = await session.student(name);
  const item = itemsOf(assignment)
    .filter(hasCases)
    .find((each) => each.id === id);
  const finding = student.audit.findings.find((each) => each.id === id);
  const behaviour = finding && behaviourOf(finding);
  if (!item || !behaviour)
    throw new UsageError(`What this program does on "${id}" is too little to know a mistake by.`);

  const all = mistakesOn(assignment, item);
  const alike = all.filter((each) => each.behaviour === behaviour);
  const old = alike.find((each) => each.say === was);
  // As when a request is sent again, because its reply was lost.
  if (say ? alike.some((each) => each.say === say) : !old && alike.length === 0) return {};
  if (!old && (was || alike.length > 0)) {
    const now = alike[0] ? `It now reads: “${alike[0].say}”` : 'It was taken out.';
    throw new UsageError(`The note on this mistake has changed since the page showed it. ${now}`);
  }

  const change = (how: ListChange) => rewriteRubric(assignment, (rubric) => editList(rubric, item, 'mistakes', how));
  if (!old) await change({ add: [{ like: await saveProgram(assignment, item, student, behaviour), say }] });
  else if (say) await change({ set: [all.indexOf(old), 'say', say] });
  else await removeProgram(await change({ remove: [all.indexOf(old)] }), old, item);
  await session.load();
  return {};
}

/** Without comments and names. It is a folder, so that each file keeps the name that the build knows it by. */
async function saveProgram(assignment: Assignment, item: ItemWithCases, student: Student, behaviour: string) {
  const { folder, definitions } = assignment;
  const redactor = redactorFor(student, assignment);
  const files = sourcesFor(item, student).map(([path, text]) => {
    const masked = isCFile(path)
      ? redactor
          .code(withoutComments(path, text))
          .replace(/[ \t]+$/gm, '')
          .replace(/\n{3,}/g, '\n\n')
          .trimStart()
      : redactor.prose(redactor.output(text));
    return [item.program.files.includes(path) ? path : redactor.path(path), masked] as const;
  });
  const like = `mistakes/${item.id}-${hashOf(files).slice(0, 8)}`;
  for (const [path, text] of files) await writeAtomically(join(folder, like, path), text);
  const name = nameOf(definitions.get(item.id), new CourseFiles(folder, {}), like);
  await keepAnswers(folder, answerOn({ name, behaviour }));
  return like;
}

/** A student's work is not kept longer than it is needed. One that staff wrote stays, as does one that a shared file may name. */
async function removeProgram({ mistakes, folder }: Assignment, { like, path }: Mistake, { shared }: ItemWithCases) {
  const isNeeded = shared?.written.mistakes || mistakes.some((each) => each.path === path);
  if (SAVED.test(like) && !isNeeded) await fs.remove(join(folder, like));
}
