import { join } from 'node:path';
import type { Command } from 'commander';
import { WHOLE, whileLocked } from '../../class/lock.js';
import { writeJsonAtomically } from '../../core/files.js';
import { refuseToOverwrite } from '../../core/own-files.js';
import { printable } from '../../report/render.js';
import { type ClassFlags, overClass, wholeNumber, withClass } from '../class.js';
import { setUp } from '../options.js';

interface Flags extends ClassFlags {
  human: string;
  repeats: number;
}

export function addCalibrate(program: Command): void {
  withClass(program.command('calibrate'))
    .description(
      'regrade with a generic prompt, with the rubric, and with the textbook too, and compare each with human grades',
    )
    .requiredOption('--human <csv>', 'as for compare')
    .option('--out <folder>', 'where to keep the runs', 'calibration')
    .option('--repeats <count>', 'runs of each mode', wholeNumber, 3)
    .action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const { calibrate, calibrationTable } = await import('../../analysis/calibrate.js');
  const { notesOf, tableText, warningsOf } = await import('../../analysis/present.js');
  const setup = await setUp(flags);
  const humans = await (await import('../../analysis/human.js')).readHumanGrades(flags.human);
  await refuseToOverwrite(join(flags.out, 'calibration.json'), 'calibration');
  const results = await overClass(setup, path, flags, (roster, services) =>
    whileLocked(flags.out, WHOLE, () =>
      calibrate({ ...flags, assignment: setup.assignment, roster, humans }, services),
    ),
  );
  if (!results) return console.log('Stopped before the end. Run it again to go on.');
  await writeJsonAtomically(join(flags.out, 'calibration.json'), { version: 1, modes: results });
  const notes = [
    ...new Set(results.flatMap((comparison) => [...warningsOf(comparison), ...notesOf(comparison, true)])),
    ...(setup.assignment.textbook ? [] : ['The rubric has no textbook, so there is no rag mode.']),
    `Every prompt, raw reply and parameter is in ${flags.out}.`,
  ];
  console.log(`${tableText(calibrationTable(results))}\n\n${printable(notes.join('\n'))}`);
}
