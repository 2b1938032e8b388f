/** Tries each input that refuted one submission on the whole class, and offers the best as cases. No grade changes. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import { type Assignment, hasCases, type Item, itemsOf } from '../assignment/assignment.js';
import { failureOn, isSlow } from '../checks/probe.js';
import { bytesOf, inputsFor } from '../checks/probe-inputs.js';
import { readJson, writeAtomically, writeJsonAtomically } from '../core/files.js';
import { hashOf } from '../core/hash.js';
import { takeIn } from '../pipeline/intake.js';
import type { ClassServices } from './regrade.js';
import type { Entry } from './roster.js';
import { readStudent } from './run.js';

const FOLDER = 'suggested-cases';
const MOST_INPUTS = 40;
const MOST_OFFERED = 5;
/** After so many, a submission is left out of the remaining inputs. */
const MOST_TIME_OUTS = 2;

const Suggestion = z.object({
  /** Of the input, from the run's folder. The expected output lies beside it. */
  path: z.string(),
  catches: z.array(z.string()),
  /** Those of them that pass every io and unit item. */
  unnoticed: z.array(z.string()),
});
export type Suggestion = z.infer<typeof Suggestion>;
const Stored = z.object({ version: z.literal(1), key: z.string(), suggestions: z.array(Suggestion) });

type Catch = Omit<Suggestion, 'path'> & { input: string };

/** Each next input is the one that catches the most who are not caught yet, and first those whom no test catches. */
function fewThatCatchMost(all: readonly Catch[]): Catch[] {
  const chosen: Catch[] = [];
  const fresh = (names: string[]) =>
    names.filter((name) => !chosen.some(({ catches }) => catches.includes(name))).length;
  while (chosen.length < MOST_OFFERED) {
    const [best] = all.toSorted(
      (a, b) => fresh(b.unnoticed) - fresh(a.unnoticed) || fresh(b.catches) - fresh(a.catches),
    );
    if (!best || fresh(best.catches) === 0) break;
    chosen.push(best);
  }
  return chosen;
}

async function readClass(assignment: Assignment, item: Item<'probe'>, out: string, entries: readonly Entry[]) {
  const students = [];
  for (const entry of entries) {
    const audit = (await readStudent(out, entry.name))?.audit;
    const own = [...(audit?.set_aside ?? []), ...(audit?.findings ?? [])].find(({ id }) => id === item.id);
    if (!audit || own?.state !== 'graded') continue;
    const tests = audit.findings.filter(({ id }) =>
      itemsOf(assignment).some((each) => each.id === id && hasCases(each)),
    );
    const passesTests = tests.every((finding) => finding.state === 'graded' && finding.fraction === 1);
    students.push({ entry, key: own.key, counterexample: own.counterexample, passesTests });
  }
  return students;
}

async function suggestFor(
  assignment: Assignment,
  item: Item<'probe'>,
  out: string,
  entries: readonly Entry[],
  { sandbox, signal }: ClassServices,
) {
  const students = await readClass(assignment, item, out, entries);
  const key = hashOf(students.map(({ entry, ...rest }) => [entry.name, rest]));
  const index = join(out, FOLDER, `${item.id}.json`);
  const stored = Stored.safeParse(readJson(index)).data;
  if (stored?.key === key) return stored.suggestions;

  // Those of students whom the tests miss come first, since not all may be tried.
  const found = students
    .toSorted((a, b) => Number(b.passesTests) - Number(a.passesTests))
    .flatMap(({ counterexample }) => counterexample ?? []);
  const inputs = [...new Set(found)].slice(0, MOST_INPUTS).sort((a, b) => a.length - b.length);
  const all = inputs.map((input): Catch => ({ input, catches: [], unnoticed: [] }));
  for (const { entry, passesTests } of inputs.length > 0 ? students : []) {
    signal.throwIfAborted();
    const project = (await takeIn(assignment, entry.path, sandbox)).project(item.program);
    let timeOuts = 0;
    for (const each of (await project.executable('plain')).output ? all : []) {
      const failure = await failureOn(item, project, each.input);
      if (failure) each.catches.push(entry.name);
      if (failure && passesTests) each.unnoticed.push(entry.name);
      timeOuts += Number(isSlow(failure));
      if (timeOuts >= MOST_TIME_OUTS) break;
    }
  }

  const pathOf = (number: number, side: 'in' | 'out') => `${FOLDER}/${item.id}-${number + 1}.${side}`;
  for (const number of stored?.suggestions.keys() ?? [])
    for (const side of ['in', 'out'] as const) await fs.remove(join(out, pathOf(number, side)));
  const suggestions: Suggestion[] = [];
  for (const [number, { input, catches, unnoticed }] of fewThatCatchMost(all).entries()) {
    await writeAtomically(join(out, pathOf(number, 'in')), bytesOf(input));
    await writeAtomically(
      join(out, pathOf(number, 'out')),
      (await inputsFor(item, sandbox).caseFor(input))?.stdout ?? '',
    );
    suggestions.push({ path: pathOf(number, 'in'), catches, unnoticed });
  }
  if (stored || inputs.length > 0) await writeJsonAtomically(index, { version: 1, key, suggestions });
  return suggestions;
}

export async function suggestCases(
  assignment: Assignment,
  out: string,
  entries: readonly Entry[],
  services: ClassServices,
): Promise<Suggestion[]> {
  const suggestions: Suggestion[] = [];
  for (const item of itemsOf(assignment))
    if (item.kind === 'probe') suggestions.push(...(await suggestFor(assignment, item, out, entries, services)));
  return suggestions;
}
