/** Finds, in one upload, the files for each program and each written answer of the assignment. */
import { type Assignment, type Item, itemsOf, type Program } from '../assignment/assignment.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { type SubmissionRecord, WORK_HALF } from '../core/record.js';
import type { Sandbox } from '../sandbox/run.js';
import { selectAnswerFile } from '../submission/answer-file.js';
import { type Selection, selectProgram } from '../submission/select.js';
import { hashUpload, readUpload, UploadRefused } from '../submission/upload.js';
import { Project } from '../toolchain/project.js';

export interface Intake {
  /** Each once, however many items share it. */
  selections: Selection[];
  identity: Pick<SubmissionRecord, 'hashes' | 'formerHashes'>;
  selectionFor(item: Item): Selection;
  project(program: Program): Project;
}

const wantedBy = (item: Item) => (item.kind === 'text' ? item.file : item.program);

export async function takeIn(assignment: Assignment, path: string, sandbox: Sandbox): Promise<Intake> {
  const { selections, identity } = await select(assignment, path);
  const selectionOf = (wanted: string | Program) => selections.get(wanted) as Selection;
  return {
    identity,
    selections: [...selections.values()],
    selectionFor: (item) => selectionOf(wantedBy(item)),
    project: onceEach((program: Program) => new Project(sandbox, program, selectionOf(program).files)),
  };
}

/** The hashes of an upload's work. */
export const identify = async (assignment: Assignment, path: string): Promise<Intake['identity']> =>
  (await select(assignment, path)).identity;

async function select(assignment: Assignment, path: string) {
  const upload = readUpload(path);
  const selections = new Map<string | Program, Selection>();
  for (const wanted of new Set(itemsOf(assignment).map(wantedBy))) {
    const selection = upload.then(async (listed) => {
      const selected = await (typeof wanted === 'string'
        ? selectAnswerFile(listed, wanted)
        : selectProgram(listed, wanted));
      return { ...selected, notes: [...listed.notes, ...selected.notes] };
    });
    selections.set(wanted, await selection.catch(refusal));
  }
  const picked = [...selections.values()].map(({ files }) => files);
  const submission = hashOf(picked);
  const whole = await upload.then(hashUpload, () => submission);
  return {
    identity: {
      hashes: { rubric: assignment.hash, submission, work: submission.slice(0, WORK_HALF) + whole.slice(0, WORK_HALF) },
      formerHashes: picked.length > 1 ? picked.map((_, index) => hashOf(picked.toSpliced(index, 1))) : [],
    },
    selections,
  };
}

function refusal(error: unknown): Selection {
  if (!(error instanceof UploadRefused)) throw error;
  return { files: new Map(), notes: [], problems: [error.message], isAmbiguous: false };
}
