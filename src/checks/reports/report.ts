import type { Graded } from '../../core/finding.js';

/** What a script's tests reported. */
export interface Report {
  tests: ReportedTest[];
  /** Where the report states a share of its own, which then replaces the tests'. */
  fraction?: number;
  leaderboard?: Graded['leaderboard'];
  /** Some tests that it announced never reported. */
  isCutShort?: boolean;
}

export interface ReportedTest {
  name: string;
  weight: number;
  credit: number;
  /** None, for a test that was announced and never reported. */
  message?: string;
}

/** Returns nothing where the text is not a whole report, so that the number of tests is unknown. */
export type ReadReport = (text: string, outOf?: number) => Report | undefined;
