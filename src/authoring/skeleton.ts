/** A program that does nothing has no vague name and no repeated work, so it can meet a judged item. */
import { type Assignment, isJudged, isWritten, itemsOf, programsOf } from '../assignment/assignment.js';
import { type Files, isCFile, isCSource } from '../core/files.js';
import type { Services } from '../pipeline/assessment.js';
import { isGlob } from '../submission/candidates.js';
import { gradeFiles, type Remark, warning, withItems } from './trial.js';

const MAIN = 'int main(void) { return 0; }\n';
/** Starter code alone is never judged, so the skeleton adds one line of its own. */
const OWN_LINE = 'typedef int count_type;\n';

/** Where the model gives no answer, the warning is about each item that the skeleton would reach. */
export async function checkSkeleton(assignment: Assignment, services: Services): Promise<Remark[]> {
  const items = itemsOf(assignment).filter((item) => !isWritten(item));
  const judged = items.filter((item) => isJudged(item) && item.weight > 0);
  if (judged.length === 0) return [];
  const { findings } = await gradeFiles(withItems(assignment, items), skeletonOf(assignment), services);
  const cure = 'To prevent that, give it "requires" on an item with tests.';
  return judged.flatMap(({ id }) => {
    const finding = findings.get(id);
    if (finding?.state === 'pending') return warning(`An empty skeleton could earn "${id}". ${cure}`);
    if (finding?.state !== 'graded' || finding.fraction === 0) return [];
    return warning(`An empty skeleton earns ${Math.round(100 * finding.fraction)}% of "${id}". ${cure}`);
  });
}

function skeletonOf(assignment: Assignment): Files<string> {
  const { starter, solution } = assignment;
  if (![...starter.keys()].some(isCSource))
    return new Map([...emptyProgram(assignment, [...solution.keys()]), ...starter]);
  return new Map([...starter].map(([name, source]) => [name, isCSource(name) ? `${source}\n${OWN_LINE}` : source]));
}

/** For each program, the files that it names, with nothing in them but a main. That may go in one of `otherNames`. */
export function emptyProgram(assignment: Assignment, otherNames: string[] = []): Files<string> {
  const files = new Map<string, string>();
  for (const { files: wanted, language, studentTests } of programsOf(assignment)) {
    const named = wanted.filter((name) => !isGlob(name) && isCFile(name));
    const main = [...named, ...otherNames].find((name) => isCSource(name) && !studentTests.includes(name));
    for (const name of named) if (!files.has(name)) files.set(name, OWN_LINE);
    files.set(main ?? (language === 'c' ? 'main.c' : 'main.cpp'), MAIN);
  }
  return files;
}
