/** Asks a suite for its tests, by running its main and passing over each test that it comes to. */
import type { ListedTest } from '../../assignment/kinds/unit.js';
import { SuiteRefused } from '../frameworks/framework.js';
import { mentionedTests, switchedOffIn } from './plan.js';
import type { TestProgram } from './program.js';

export interface Listing {
  /** None, where the suite can only be run whole. */
  tests: ListedTest[];
  /** The program did not build whole, or main stopped early, so the source had to tell of the rest. */
  isGuessed: boolean;
}

const unmet = (name: string): ListedTest => ({ name, namesakes: 0, visits: 1, weight: 1 });

export const nameOf = ({ name, namesakes }: ListedTest): string =>
  namesakes > 0 ? `${name} (${namesakes + 1})` : name;

async function metByMain({ plan, attempt, build }: TestProgram): Promise<{ met: ListedTest[]; isWhole: boolean }> {
  const listing = { isListing: true, runsToEnd: true };
  // Main may go on to use what a test has made, and a suite whose main does not build may do without it.
  const others = [
    { runsAll: true },
    ...(plan.framework.runsWithoutMain && plan.framework.runner ? [{ skipsMain: true }] : []),
  ];
  let met: ListedTest[] = [];
  for (const selection of [{}, ...others]) {
    const { verdict, ran } = (await attempt({ ...listing, ...selection })) ?? {};
    if (verdict && verdict.listed.length >= met.length) met = verdict.listed;
    if (verdict?.hasPassed) return { met, isWhole: !(await build('plain')).hasDropped };
    if (ran?.run.ending.kind === 'cpu' || ran?.run.ending.kind === 'wall') break;
  }
  return { met, isWhole: false };
}

/** Rejects with SuiteRefused. */
export async function listTests(program: TestProgram): Promise<Listing> {
  const { plan, functions } = program;
  const { framework, hasMain, suite } = plan;
  if (framework.mayRunWhole && functions.length === 0) return { tests: [], isGuessed: false };
  // Without guards, main's calls of the functions cannot be seen.
  const isAsked = hasMain && (functions.length === 0 || functions.some(({ guard }) => guard));
  const { met, isWhole } = isAsked ? await metByMain(program) : { met: [], isWhole: true };

  const isUnmet = (name: string) => !met.some((test) => test.name.replace(/^Scenario: /, '') === name);
  const uncalled = functions.filter(({ name, hasParameters }) => !hasParameters && isUnmet(name));
  const guessed = isWhole ? [] : mentionedTests(plan).filter(isUnmet);
  const isOff = switchedOffIn(plan);
  const tests = [
    ...met,
    ...uncalled.map(({ name }) => ({ ...unmet(name), skipsMain: isWhole })),
    ...guessed.map(unmet),
  ].filter(({ name }) => !isOff(name));
  if (tests.length === 0 && isWhole) throw new SuiteRefused(`${suite.name} holds no test that runs.`);
  return { tests, isGuessed: !isWhole && functions.length === 0 };
}
