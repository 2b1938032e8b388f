/** Whether each note's program really makes a mistake, and one that others' programs can be known by. */
import { type Assignment, itemsOf } from '../assignment/assignment.js';
import { answersInZip, isUntried, type Mistake, mistakesOn } from '../assignment/mistakes.js';
import type { Witness } from '../assignment/witness.js';
import { GraderFault, UsageError } from '../core/errors.js';
import { groupBy } from '../core/group.js';
import { failedCases } from '../core/measurement.js';
import { listOf, plural } from '../core/text.js';
import { tryMistake } from '../pipeline/mistakes.js';
import { measuredFeedback } from '../report/measured/index.js';
import { render } from '../report/render.js';
import type { Sandbox } from '../sandbox/run.js';
import { fault, ok, type Remark, warning } from './trial.js';

export async function checkMistakes(assignment: Assignment, sandbox: Sandbox): Promise<Remark[]> {
  const { mistakes } = assignment;
  if (mistakes.length === 0) return [];
  const remarks: Remark[] = [];
  for (const mistake of mistakes) {
    const remark = await checkMistake(assignment, sandbox, mistake).catch((error) => {
      if (!(error instanceof GraderFault)) throw error;
      return fault(`${mistake.like} could not be tried. ${error.message}`);
    });
    if (remark) remarks.push(remark);
  }
  const matchable = mistakes.filter(({ behaviour }) => behaviour);
  for (const alike of groupBy(matchable, ({ item, behaviour }) => `${item} ${behaviour}`).values()) {
    if (new Set(alike.map(({ say }) => say)).size === 1) continue;
    const programs = listOf(alike.map(({ like }) => like));
    remarks.push(
      warning(
        `${programs} behave alike on "${alike[0]?.item}", so whoever gets one of their notes gets all. Add a case that tells them apart.`,
      ),
    );
  }
  return remarks.length > 0
    ? remarks
    : [ok(`The program of each note fails its item (${plural(mistakes.length, 'note')}).`)];
}

async function checkMistake(assignment: Assignment, sandbox: Sandbox, mistake: Mistake): Promise<Remark | undefined> {
  const { like, item } = mistake;
  // It takes two runs to see that a program behaves the same each time.
  if (isUntried(mistake)) await tryMistake(assignment, sandbox, mistake);
  const before = mistake.behaviour;
  const found = await tryMistake(assignment, sandbox, mistake);
  if (!found) return fault(`${like} has none of the files that "${item}" reads.`);
  if (found.measured.cases.length === 0)
    return fault(`${like} could not be run on "${item}":\n${render(measuredFeedback(found), 'text')}`);
  if (failedCases(found.measured).length === 0)
    return fault(
      `${like} passes every case of "${item}", so it shows no mistake. Add a case that it fails, or take its note out.`,
    );
  if (!mistake.behaviour)
    return warning(
      `The note on ${like} will reach nobody. What it does on "${item}" is too little to know a mistake by, as with a crash or an empty output.`,
    );
  return before === mistake.behaviour
    ? undefined
    : warning(
        `${like} did not behave on "${item}" as it did before, so its note may reach nobody. It may read a variable that was never set, or print a name that was masked.`,
      );
}

/** Their behaviours, and nothing of their code. */
export async function packedMistakes(assignment: Assignment, sandbox: Sandbox): Promise<Witness['answers']> {
  const items = itemsOf(assignment);
  for (const mistake of items.flatMap((item) => mistakesOn(assignment, item)).filter(isUntried)) {
    await tryMistake(assignment, sandbox, mistake).catch((error) => {
      throw error instanceof GraderFault
        ? new UsageError(`Nothing was packed, because of ${mistake.like}. ${error.message}`)
        : error;
    });
  }
  return Object.assign({}, ...items.map((item) => answersInZip(assignment, item)));
}
