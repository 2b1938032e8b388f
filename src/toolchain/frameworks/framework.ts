import { GraderFault } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import type { Run } from '../../sandbox/run.js';

export interface Test {
  name: string;
  /** What the runner is given, where that is not the name. */
  selector?: string;
  /** A statement that runs it and ends with `rubricate_result` 0 or 1, for a runner that follows the tests. */
  call?: string;
}

/** A file of tests, after the preprocessor, without the framework's and the system's headers. */
export interface TestFile {
  name: string;
  source: string;
  /** The same without its strings, at the same offsets. */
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

/** A way to write unit tests. Each test runs in a process of its own, and passes only if the runner records that it did. */
export interface Framework {
  /** Its headers. They are not expanded in the search for tests, and a student's copy is ignored. */
  header?: RegExp;
  /** What a suite that uses it holds, where the header's name is not proof enough. */
  sign?: RegExp;
  /** The macros that a student's header may not redefine. */
  macros?: RegExp;
  /** Functions of its shared library, whose place a student's function of that name would take. */
  reserved?: RegExp;
  /** Several files of tests may share one main. */
  sharesMain?: boolean;
  /** Its tests share a process, so one may build on those before it. One that fails alone is tried after them. */
  runsInOrder?: boolean;
  /** Directives that would bring a main of the framework's own. */
  ownMain?: RegExp;
  packages(suite: SuiteFiles): string[];
  findTests(file: TestFile): Test[];
  /** Further flags for the search for tests, for compiling them and for linking them. */
  searchFlags?: string[];
  compileFlags?: string[];
  linkFlags?(suite: SuiteFiles): string[];
  /** A compiled runner, or else the body of `rubricate_drive`, which follows the tests and so can call static ones. */
  runner?(suite: SuiteFiles, flags: readonly string[]): Runner;
  drive?(tests: readonly Test[]): string;
  /** `said` is what the runner recorded. A framework without this function has it shown as it is. */
  readFailure?(said: string, run: Run): FrameworkReport;
}

/** The suite cannot be run so that its results could be trusted. */
export class SuiteRefused extends GraderFault {}

export interface MacroUse {
  macro: string;
  args: string[];
  /** The start of the code that follows, without its strings. */
  body: string;
}

/** Each use of a macro whose name matches. */
export function macroUses({ source, code }: TestFile, macros: RegExp): MacroUse[] {
  const marks = /[(){},]/g;
  return [...code.matchAll(new RegExp(`\\b(${macros.source})\\s*\\(`, 'g'))].map((match) => {
    const args: string[] = [];
    let start = match.index + match[0].length;
    marks.lastIndex = start;
    for (let depth = 1, mark = marks.exec(code); depth > 0 && mark; mark = marks.exec(code)) {
      depth += Number('({'.includes(mark[0])) - Number(')}'.includes(mark[0]));
      if (depth > 1 || (depth === 1 && mark[0] !== ',')) continue;
      args.push(source.slice(start, mark.index).trim());
      start = mark.index + 1;
    }
    return { macro: match[1] ?? '', args, body: code.slice(start, start + 200) };
  });
}
