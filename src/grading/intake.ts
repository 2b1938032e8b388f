/** Turns an upload into one project for each program of the assignment. */
import { type Assignment, itemsOf, type Program } from '../assignment/assignment.js';
import { Project } from '../c/project.js';
import type { Sandbox } from '../sandbox/run.js';
import { type Selection, selectFiles } from '../submission/select.js';
import { readUpload, UploadRefused } from '../submission/upload.js';

export interface HandedIn extends Selection {
  project: Project;
}

export type Intake = (program: Program) => HandedIn;

export async function takeIn(assignment: Assignment, path: string, sandbox: Sandbox): Promise<Intake> {
  const upload = readUpload(path);
  const handedIn = new Map<Program, HandedIn>();
  for (const program of new Set(itemsOf(assignment).map((item) => item.program))) {
    const selection = await upload
      .then(async (listed) => {
        const selected = await selectFiles(listed, program.files, [...program.provided.keys()]);
        return { ...selected, notes: [...listed.notes, ...selected.notes] };
      })
      .catch(refusal);
    handedIn.set(program, { ...selection, project: new Project(sandbox, program, selection.files) });
  }
  return (program) => handedIn.get(program) as HandedIn;
}

function refusal(error: unknown): Selection {
  if (!(error instanceof UploadRefused)) throw error;
  return { files: new Map(), notes: [], problems: [error.message], isAmbiguous: false };
}
