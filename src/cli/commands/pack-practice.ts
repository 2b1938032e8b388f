/** `pack --practice`. */
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { itemsOf } from '../../assignment/assignment.js';
import { loadAssignment } from '../../assignment/load.js';
import { practiceOf } from '../../authoring/practice.js';
import { practiceFiles, writeEntries } from '../../authoring/zip.js';
import { UsageError } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import { makeScratch } from '../../core/scratch.js';
import { listOf } from '../../core/text.js';
import { printable } from '../../report/render.js';
import { PRACTICE_FOLDER } from '../../submission/upload.js';
import { interruption } from '../exit.js';

export async function packPractice(rubric: string, out: string, checks: boolean): Promise<void> {
  const whole = await loadAssignment(rubric, { ignoreOverrides: true });
  const { assignment, leftOut } = practiceOf(whole);
  const items = itemsOf(assignment);
  const omissions = [...leftOut].map(([id, why]) => `Left out "${id}": ${why}.`);
  if (items.length === 0) throw new UsageError(['No item can go into a practice zip.', ...omissions].join('\n'));

  const files = practiceFiles(assignment);
  const failure = checks && whole.solutionPath && (await failureOn(whole.solutionPath, files));
  if (failure) {
    console.log(`${failure}\n\nNothing was packed, since your solution does not pass. Fix that, or pass --no-check.`);
    process.exitCode = 1;
    return;
  }
  await writeEntries(files, out);
  const names = [...assignment.sources].flatMap(([path, { contents }]) =>
    [...contents.keys()].map((inner) => join(path, inner)),
  );
  const lines = [
    `Wrote ${out}, with ${listOf(
      items.map(({ id }) => `"${id}"`),
      items.length,
    )}.`,
    'Students can read all of these files:',
    '  rubric.yaml, with those items and the cases, expected outputs, commands and hints that are written in them',
    ...[...new Set(names)].map((name) => `  ${name}`),
    ...items.flatMap((item) =>
      'cases' in item && item.cases.some(({ checker, stdout }) => checker && stdout)
        ? `Warning: students can read the expected outputs that the checker of "${item.id}" is given, which feedback leaves out.`
        : [],
    ),
    ...items.flatMap((item) =>
      'choice' in item && (item.choice?.only || item.choice?.except)
        ? `Warning: "${item.id}" counts only some of the tests in its files, and students can read the others too.`
        : [],
    ),
    ...omissions,
    '',
    `Students unzip it beside their work, and run: bash ${PRACTICE_FOLDER}/run`,
  ];
  console.log(printable(lines.join('\n')));
}

/** Runs what students will run, to prove that the zip works without all that it leaves out. */
async function failureOn(solutionPath: string, files: Files<Buffer>): Promise<string | undefined> {
  const { path, remove } = await makeScratch();
  try {
    for (const [name, content] of files) await fs.outputFile(join(path, name), content);
    const args = [join(path, PRACTICE_FOLDER, 'dist/autograder.js'), solutionPath, '--practice'];
    const run = await execa(process.execPath, args, { all: true, reject: false, cancelSignal: interruption() });
    return run.failed ? run.all || run.shortMessage : undefined;
  } finally {
    await remove();
  }
}
