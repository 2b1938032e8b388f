/** Shows what a rubric and a textbook each add, on work that people have graded. */

import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { type ClassServices, regrade } from '../class/regrade.js';
import type { Roster } from '../class/roster.js';
import { writeSheet } from '../class/sheet.js';
import { startRun } from '../class/start-run.js';
import { baselineOf } from './baseline.js';
import { compare, gradedInAll } from './compare.js';
import type { HumanRow } from './human.js';
import { shown, tableOf } from './present.js';
import { type Run, readRun } from './runs.js';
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
  const results: { mode: string; runs: Run[] }[] = [];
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
    results.push({ mode, runs });
  }
  const [first = [], ...others] = results.map(({ runs }) => new Set(gradedInAll(runs)));
  const among = new Set([...first].filter((name) => others.every((names) => names.has(name))));
  return results.map(({ mode, runs }) => ({ mode, ...compare(runs as [Run, ...Run[]], humans, among) }));
}

type Results = NonNullable<Awaited<ReturnType<typeof calibrate>>>;
type Measure = 'n' | 'pearson' | 'spearman' | 'mae10' | 'bias' | 'kappa' | 'seconds' | 'cost';

export function calibrationTable(results: Results) {
  const [first] = results;
  const human = first?.human?.agreement;
  const rows = [...results, ...(human ? [{ mode: 'human vs human', runs: [human], stability: null }] : [])];
  const mean = (measure: Measure, digits?: number) => (row: { runs: Partial<Record<Measure, Figure>>[] }) =>
    shown(average(row.runs.flatMap((run) => run[measure] ?? [])), digits);
  const model = first?.runs[0]?.model ?? 'no model';
  return tableOf(`Against the human grades, as means over each mode's runs (${model})`, rows, {
    Mode: ({ mode }) => mode,
    n: mean('n', 0),
    'Pearson r': mean('pearson'),
    Spearman: mean('spearman'),
    'MAE of 10': mean('mae10'),
    Bias: mean('bias'),
    'Quadratic kappa': mean('kappa'),
    Consistency: ({ stability }) => shown(stability?.consistency),
    Seconds: mean('seconds', 1),
    Dollars: mean('cost', 4),
  });
}
