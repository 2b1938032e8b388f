/** Shows what a rubric and a textbook each add, on work that people have graded. */

import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { type ClassServices, regrade } from '../class/regrade.js';
import type { Roster } from '../class/roster.js';
import { writeSheet } from '../class/sheet.js';
import { startRun } from '../class/start-run.js';
import { baselineOf } from './baseline.js';
import { compare, type Run, readRun } from './compare.js';
import type { HumanRow } from './human.js';
import { shown, type Table } from './present.js';
import { average, type Figure } from './statistics.js';

export interface Calibration {
  assignment: Assignment;
  roster: Roster;
  humans: readonly HumanRow[];
  out: string;
  repeats: number;
}

/** Each mode's comparison. Nothing, where the work was stopped part way; it then resumes. */
export async function calibrate({ assignment, roster, humans, out, repeats }: Calibration, services: ClassServices) {
  // Staff's corrections would flatter the model.
  const plain = { ...assignment, overrides: [], policy: {}, feedback: { ...assignment.feedback, summary: false } };
  const modes = {
    baseline: baselineOf(plain),
    rubric: { ...plain, textbook: undefined },
    ...(plain.textbook && { rag: plain }),
  };
  const results = [];
  for (const [mode, way] of Object.entries(modes)) {
    const runs: Run[] = [];
    for (let repeat = 1; repeat <= repeats; repeat += 1) {
      const folder = join(out, `${mode}-${repeat}`);
      services.progress.note(`${mode}, run ${repeat} of ${repeats}`);
      await startRun(folder, way, roster);
      const { graded } = await regrade({ assignment: way, out: folder, reuse: 'run' }, roster.entries, services);
      if (graded < roster.entries.length) return undefined;
      await writeSheet(folder, { ...way, title: `${mode}, run ${repeat}` });
      runs.push(await readRun(folder));
    }
    results.push({ mode, ...compare(runs as [Run, ...Run[]], humans) });
  }
  return results;
}

export function calibrationTable(results: NonNullable<Awaited<ReturnType<typeof calibrate>>>): Table {
  const rows = results.map(({ mode, runs, stability }) => {
    const over = (figure: (run: (typeof runs)[number]) => Figure, digits?: number) =>
      shown(average(runs.flatMap((run) => figure(run) ?? [])), digits);
    const measures = (['pearson', 'spearman', 'mae10', 'bias', 'kappa'] as const).map((measure) =>
      over((run) => run[measure]),
    );
    return [
      mode,
      over(({ n }) => n, 0),
      ...measures,
      shown(stability?.consistency),
      over(({ seconds }) => seconds, 1),
      over(({ cost }) => cost, 4),
    ];
  });
  const human = results[0]?.human?.agreement;
  if (human)
    rows.push([
      'human vs human',
      `${human.n}`,
      ...[human.pearson, human.spearman, human.mae10, human.bias, human.kappa].map((figure) => shown(figure)),
    ]);
  return {
    title: `Against the human grades, as means over each mode's runs (${results[0]?.runs[0]?.model ?? 'no model'})`,
    headings: [
      'Mode',
      'n',
      'Pearson r',
      'Spearman',
      'MAE of 10',
      'Bias',
      'Quadratic kappa',
      'Consistency',
      'Seconds',
      'Dollars',
    ],
    rows,
  };
}
