import type { ScriptTest } from '../../assignment/kinds/script.js';
import type { Graded } from '../../core/finding.js';

/** What a script's tests reported. */
export interface Report {
  tests: ReportedTest[];
  /** It breaks off, or never begins, and does not say how many tests there are. */
  isIncomplete?: boolean;
  /** Where the report counts in points. A total of its own replaces the tests' sum. */
  points?: { total?: number };
  leaderboard?: Graded['leaderboard'];
}

export interface ReportedTest extends ScriptTest {
  credit: number;
  /** As the report gives them, so perhaps below 0 or above the test's weight. */
  points?: number;
  message?: string;
  /** Why it has no result, and who says that it should have one. */
  absence?: 'announced-by-plan' | 'reported-for-solution' | 'skipped';
}

export const NO_REPORT: Report = { tests: [], isIncomplete: true };

/** Returns nothing where there is a report, and it makes no sense. */
export type ReadReport = (text: string, outOf?: number) => Report | undefined;
