/** Canvas renames a file that a student has handed in before, in any course: main.c becomes main-1.c. */
import { basename, parse } from 'node:path';
import fs from 'fs-extra';
import { type Assignment, itemsOf } from '../../assignment/assignment.js';
import { isBuildInput } from '../../core/build-files.js';
import { isCFile } from '../../core/files.js';
import { MEGABYTE } from '../../core/limits.js';

interface File {
  path: string;
  name: string;
}

const MARK = /-(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+)(?=(\.[^.]+)?$)/;

/** The name, and then each that it may have had before. */
const formsOf = (name: string): string[] => [name, ...(MARK.test(name) ? formsOf(name.replace(MARK, '')) : [])];

function namesKnownTo(assignment: Assignment): string[] {
  const read = itemsOf(assignment)
    .flatMap(({ reads }) => reads)
    .flatMap((each) => (typeof each === 'string' ? each : [...each.files, ...each.provided.keys()]));
  return [...read, ...assignment.solution.keys(), ...assignment.handedOut.keys()];
}

function textIn({ path, name }: File): string {
  const info = fs.lstatSync(path);
  const canName = formsOf(name).some((form) => isCFile(form) || isBuildInput(form));
  return canName && info.isFile() && info.size < MEGABYTE ? fs.readFileSync(path, 'latin1') : '';
}

/**
 * The number may also be the student's own, as in part-2.c. So the rubric decides, and then what the student's other
 * files include or build. Two files that end up with one name are two versions of it.
 */
export function restoreNames(files: readonly File[], assignment: Assignment): File[] {
  if (!files.some(({ name }) => MARK.test(name))) return [...files];
  // A written answer may come in any format.
  const stemOf = (name: string) => (isCFile(name) ? basename(name) : parse(name).name).toLowerCase();
  const known = new Set(namesKnownTo(assignment).map(stemOf));
  // A Makefile may name only the object.
  const asSource = (name: string) => name.replace(/\.(o|cpp|cc|cxx)$/, '.c');
  const mentioned = new Set(
    files.flatMap(
      (file) =>
        textIn(file)
          .match(/[\w.-]+/g)
          ?.map(asSource) ?? [],
    ),
  );
  return files.map((file) => {
    const forms = formsOf(file.name);
    const plain = forms.at(-1) as string;
    const isAlone = !files.some((other) => other !== file && formsOf(other.name).includes(plain));
    const isVersioned = isBuildInput(plain) || (/\.zip$/i.test(plain) && files.some(({ name }) => name === plain));
    const name =
      forms.find((form) => known.has(stemOf(form))) ??
      forms.find((form) => mentioned.has(asSource(form))) ??
      (isAlone || isVersioned ? plain : file.name);
    return { ...file, name };
  });
}
