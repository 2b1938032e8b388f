/** Whether a program that passes the visible cases is right, as far as the sanitizers and the solution can tell. */
import { blankCommentsAndLiterals } from '../core/c-text.js';
import { GraderFault } from '../core/errors.js';
import type { RunFault } from '../faults/fault.js';
import { underSanitizers, underValgrind, withStackEnough } from '../faults/observe.js';
import { sourcesOf } from '../mutation/edit.js';
import { keywordsOf } from '../mutation/keywords.js';
import type { FurtherCase, Tests } from '../mutation/trial.js';
import type { Case } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import { runCase } from '../toolchain/run-case.js';
import type { Task } from './search.js';

const WORD = /[a-z\x80-\xff]{2,}|^-1$/gm;
const PRINTS_ONLY_TEXT = /\b(printf|puts|putchar)\(\);|(std::)?cout(<<((std::)?endl)?)+;/g;

const codeOf = (project: Project) =>
  [...sourcesOf(project).values()].map(blankCommentsAndLiterals).join('').replace(/\s+/g, ' ');
const withoutText = (project: Project) => codeOf(project).replaceAll(' ', '').replace(PRINTS_ONLY_TEXT, '');
const releasesIn = (project: Project) => codeOf(project).split(/\b(?:free|delete)\b/).length;

/** Rejects with a GraderFault where neither the sanitizers nor valgrind can run it. */
async function faultIn(project: Project, runnable: Case, findsLeaks: boolean): Promise<RunFault | undefined> {
  async function observe(each: Case) {
    const sanitized = await underSanitizers(each, project, findsLeaks).catch((error) => {
      if (!(error instanceof GraderFault)) throw error;
    });
    return sanitized ?? underValgrind(each, project);
  }
  const { fault } = await withStackEnough(runnable, project, observe);
  return fault?.kind === 'leak' && !findsLeaks ? undefined : fault;
}

/** It cannot change what the program does elsewhere. */
const staysInPlace = (fault: RunFault) =>
  ['overflow', 'undefined-behaviour', 'bad-array-size', 'uninitialised'].includes(fault.kind) ||
  ('access' in fault && fault.access === 'read' && fault.kind !== 'use-after-free');

/**
 * An edit can hide a fault by moving the memory that it hits, so a fault stands against a repair unless it has plainly
 * nothing to do with it. `before` is the student's program, once it compiles.
 */
export async function isClean(before: Project, after: Project, tests: Tests): Promise<boolean> {
  // A leak fails no case, so it counts only against an edit that could have made it.
  const findsLeaks = releasesIn(after) < releasesIn(before);
  const changesOnlyText = withoutText(before) === withoutText(after);
  for (const [index, runnable] of (await tests.casesOf(after)).entries()) {
    const fault = await faultIn(after, runnable, findsLeaks);
    if (!fault) continue;
    const earlier = (await tests.casesOf(before))[index];
    const ending = earlier && (await runCase(before.sandbox, earlier))?.run.ending;
    if (!earlier || ending?.kind !== 'exit' || !(changesOnlyText || staysInPlace(fault))) return false;
    if ((await faultIn(before, earlier, findsLeaks))?.kind !== fault.kind) return false;
  }
  return true;
}

/** Without the variations that look invalid, given what the student could see and what their program expects. */
export function casesThatCount({ further, inputs, answers, project }: Task): FurtherCase[] {
  const knownWords = [...answers, ...sourcesOf(project).values()].join(' ').toLowerCase();
  const knownMarks = [...inputs, keywordsOf(project)].join(' ');
  const haveWords = answers.some((answer) => /[a-z]/i.test(answer));

  /** The solution turns the input down: it prints nothing, or something as new as "Invalid date" or -1. */
  function isRefused({ input, answer }: FurtherCase): boolean {
    const isMadeOfInput = (word: string) => [...word].every((letter) => input.toLowerCase().includes(letter));
    const isNew = (word: string) => !knownWords.includes(word) && !(haveWords && isMadeOfInput(word));
    const isSilent = answer.trim() === '' && answers.every((each) => each.trim() !== '');
    return isSilent || (answer.toLowerCase().match(WORD) ?? []).some(isNew);
  }
  // That two authors look for a mark shows that the statement speaks of it.
  const isUnexpected = ({ origin, input }: FurtherCase) =>
    origin === 'marked' && (input.match(/[^\w\s]/g) ?? []).some((mark) => !knownMarks.includes(mark));
  return further.filter((each) => each.origin === 'generated' || !(isRefused(each) || isUnexpected(each)));
}

/** The first of the cases taken to be valid that the program fails. One variation may be invalid all the same, and is forgiven. */
export async function casesMissed(project: Project, further: readonly FurtherCase[]): Promise<FurtherCase[]> {
  const missed: FurtherCase[] = [];
  for (const each of further.filter(({ origin }) => origin !== 'bold')) {
    if (await each.tests.arePassedBy(project)) continue;
    missed.push(each);
    if (each.origin === 'generated' || missed.length > 1) return missed;
  }
  return [];
}

/**
 * Failing a bold variation proves nothing. But where the student's own program agrees with the solution, the input makes
 * sense to two authors, and an edit that spoils such cases far more often than it mends one is no repair.
 */
export async function doesHarm(before: Project, after: Project, further: readonly FurtherCase[]): Promise<boolean> {
  const [passed, spoilt]: [Tests[], Tests[]] = [[], []];
  for (const { tests } of further.filter(({ origin }) => origin === 'bold')) {
    if (await tests.arePassedBy(after)) passed.push(tests);
    else if (await tests.arePassedBy(before)) spoilt.push(tests);
  }
  if (spoilt.length < 2) return false;
  let mended = 0;
  for (const tests of passed) if (!(await tests.arePassedBy(before))) mended += 1;
  return 2 * spoilt.length > mended;
}
