/** Finds, in one upload, the files for each program and each written answer of the assignment. */
import { type Assignment, type Item, itemsOf, type Program } from '../assignment/assignment.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { type SubmissionRecord, WORK_HALF, type WorkHashes } from '../core/record.js';
import type { Sandbox } from '../sandbox/run.js';
import { selectAnswerFile } from '../submission/answer-file.js';
import type { AnswerText } from '../submission/answer-text.js';
import { type Selection, selectProgram } from '../submission/select.js';
import { hashUpload, readUpload, UploadRefused } from '../submission/upload.js';
import { Project } from '../toolchain/project.js';

type Wanted = Item['reads'][number];
type Selected = { identity: WorkHashes; selections: ReadonlyMap<Wanted, Selection> };

/** Each selection is there once, however many items share it. */
export interface Intake extends Selected {
  selectionFor(item: Item): Selection;
  project(program: Program): Project;
  /** Of a file of answers, or of any document. Rejects with an UnreadableDocument. */
  textOf(path: string, bytes: Buffer): Promise<AnswerText>;
}

/** `source` is an upload's path, or a record that holds its own copy of the work. */
export async function takeIn(
  assignment: Assignment,
  source: string | SubmissionRecord,
  sandbox: Sandbox,
): Promise<Intake> {
  const isUpload = typeof source === 'string';
  const { selections, identity } = isUpload ? await select(assignment, source) : copyIn(assignment, source);
  const selectionOf = (wanted: Wanted) => selections.get(wanted) as Selection;
  const reader = onceEach((bytes: Buffer) =>
    onceEach(async (path: string) => {
      const { answerText } = await import('../submission/answer-text.js');
      // A record's copy of a document is its text already.
      return answerText(isUpload && bytes.length > 0 ? path : `${path}.txt`, bytes);
    }),
  );
  return {
    identity,
    selections,
    selectionFor({ reads }) {
      const all = reads.map(selectionOf);
      return {
        files: new Map(all.flatMap(({ files }) => [...files])),
        notices: all.flatMap(({ notices }) => notices),
        problems: all.flatMap(({ problems }) => problems),
      };
    },
    project: onceEach((program: Program) => new Project(sandbox, program, selectionOf(program).files)),
    textOf: (path, bytes) => reader(bytes)(path),
  };
}

export const identify = async (assignment: Assignment, path: string): Promise<WorkHashes> =>
  (await select(assignment, path)).identity;

async function select(assignment: Assignment, path: string): Promise<Selected> {
  const upload = readUpload(path);
  const all = [...new Set(itemsOf(assignment).flatMap(({ reads }) => reads))];
  const answers = all.filter((wanted) => typeof wanted === 'string');
  const selections = new Map<Wanted, Selection>();
  for (const wanted of all) {
    const selection = upload.then(async (listed) => {
      const selected = await (typeof wanted === 'string'
        ? selectAnswerFile(listed, wanted, answers)
        : selectProgram(listed, wanted));
      return { ...selected, notices: [...listed.notices, ...selected.notices] };
    });
    selections.set(wanted, await selection.catch(refusal));
  }
  const picked = [...selections.values()].map(({ files }) => files);
  const submission = hashOf(picked);
  const whole = await upload.then(hashUpload, () => submission);
  return {
    identity: {
      hashes: { rubric: assignment.hash, submission, work: submission.slice(0, WORK_HALF) + whole.slice(0, WORK_HALF) },
      partialHashes: picked.length > 1 ? picked.map((_, index) => hashOf(picked.toSpliced(index, 1))) : [],
    },
    selections,
  };
}

function refusal(error: unknown): Selection {
  if (!(error instanceof UploadRefused)) throw error;
  return { files: new Map(), notices: [], problems: [error.notice] };
}

function copyIn(assignment: Assignment, { hashes, partialHashes, findings, sources }: SubmissionRecord): Selected {
  const selections = new Map<Wanted, Selection>();
  for (const { id, reads } of itemsOf(assignment)) {
    const names = findings.get(id)?.files ?? [];
    const files = new Map(names.map((name) => [name, Buffer.from(sources.get(name) ?? '')]));
    for (const wanted of reads)
      if (!selections.get(wanted)?.files.size) selections.set(wanted, { files, notices: [], problems: [] });
  }
  return { identity: { hashes, partialHashes }, selections };
}
