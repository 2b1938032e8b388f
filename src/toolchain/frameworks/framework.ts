import { GraderFault } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import type { Permission } from '../../core/limits.js';
import type { Run } from '../../sandbox/run.js';

/** A function that is a test by its name alone, where no framework keeps a list. */
export interface TestFunction {
  name: string;
  /** A statement that runs it, if it is chosen. */
  call: string;
  /** Then only the suite's main can call it. */
  hasParameters?: boolean;
  /** The suite has a main, and calls it somewhere. */
  isCalled?: boolean;
  /** Goes at the start of its body, so that main's calls of it are seen. */
  guard?: string;
}

/** A file of tests, after the preprocessor, without the system's headers. */
export interface TestFile {
  name: string;
  /** Without its strings. */
  code: string;
  /** The course's other sources, as written. */
  support: string;
}

/** A suite's own files: its tests, its support and what the course provides. */
export interface SuiteFiles {
  name: string;
  files: Files<Buffer>;
  /** Every header that the tests include, as it is written. */
  includes: readonly string[];
}

/** A file of native/unit that holds `rubricate_drive`. It knows nothing of the student, so it is compiled once. */
export interface Runner {
  file: string;
  flags?: string[];
  files?: Files<Buffer>;
}

/** What a framework says of a test that failed. */
export interface FrameworkReport {
  message: string;
  /** The run's standard output, without the framework's own. */
  printed: string;
}

/** How the suite runs without us. */
export interface OwnRunner {
  args?: string[];
  env?: Record<string, string>;
  allow?: Permission[];
  /** Such as the one that holds a main, for a suite that has none. */
  libraries?: string[];
  /** What it prints where a contained run denies it something, such as /tmp. */
  isHindered?: RegExp;
  /** What it prints where a set-up that tests share fails. It does not name those tests then. */
  setUpFailed?: RegExp;
  /** The tests that its output names as failed, in the words of our list. */
  failedIn(output: string): string[];
}

/** A way to write unit tests. The suite's own main runs, and a test passes only if the runner records that it did. */
export interface Framework {
  /** Its headers. A student's copy is ignored. */
  header?: RegExp;
  /** What a suite that uses it holds, where the header's name is not proof enough. */
  sign?: RegExp;
  /** The macros that a student's header may not redefine. */
  macros?: RegExp;
  /** Functions of its shared library, whose place a student's function of that name would take. */
  reserved?: RegExp;
  /** Files of tests without a main are part of the program that has one. Otherwise that holds only for a main without tests. */
  sharesMain?: boolean;
  /** Its own runner gives each test a fresh process, so none can build on another. */
  isolatesTests?: boolean;
  /** A test can be run without the suite's main, where that does not get as far. */
  runsWithoutMain?: boolean;
  /** Where there are no tests to tell apart, main's exit status is the one case. */
  mayRunWhole?: boolean;
  /** Directives that would compile the framework into a file of tests. */
  compilesIn?: RegExp;
  /** Captures the parts of a test's name. It serves only to count tests that neither a solution nor the student's build can list. */
  mention?: { pattern: RegExp; separator?: string };
  /** A test that starts with this is one that the course has switched off. */
  skip?: RegExp;
  packages(suite: SuiteFiles): string[];
  findFunctions?(file: TestFile): TestFunction[];
  /** Further flags for the search for functions, and for compiling the tests. */
  searchFlags?: string[];
  compileFlags?: string[];
  /** Its headers read what the harness defines, so they cannot be precompiled without it. */
  followsHarness?: boolean;
  /** Where its headers are. */
  includeFlags?(suite: SuiteFiles): string[];
  libraries?(suite: SuiteFiles): string[];
  /** The functions whose calls the linker sends to the runner. */
  wraps?: string[];
  /** Without one, `rubricate_drive` follows the tests, and so can call static ones. */
  runner?(suite: SuiteFiles, flags: readonly string[]): Runner;
  /** Changes a source of the course's, so that the runner gets control. It keeps each line at its number. */
  adapt?(source: string, functions: readonly TestFunction[]): string;
  /** `said` is what the runner recorded. A framework without this function has it shown as it is. */
  readFailure?(said: string, run: Run): FrameworkReport;
  own?: OwnRunner;
}

/** The suite cannot be run so that its results could be trusted. */
export class SuiteRefused extends GraderFault {}

/** For each match, what the pattern captures. */
export const captures = (text: string, pattern: RegExp, separator = ''): string[] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1).join(separator));
