/** What a kind of item declares, so that nothing else needs to ask which kind an item is. All of it is plain data. */
import type { Permission } from '../core/limits.js';
import type { Checker } from './kinds/io.js';
import type { Linter } from './kinds/lint.js';
import type { Suite } from './kinds/unit.js';

/** The same for every item of a kind. */
export interface Traits {
  gradedBy: 'runs' | 'model' | 'staff';
  /** The keys of its rubric and criterion that its findings depend on. */
  inherits: readonly string[];
  /** What it tests. Others may rerun `cases`, and a repair is measured by them. Any program passes a `build`. */
  subject?: 'build' | 'cases' | 'behaviour';
  /** It runs the program as a whole, which must therefore have a main. */
  needsMain?: boolean;
  /** It parses the code, so the zip needs the parsers. */
  parsesCode?: boolean;
  /** Where it is visible, its failed cases are run again under gdb, which takes the parsers too. */
  hasTraces?: boolean;
}

/** What one item adds to those. */
export interface Needs {
  packages?: string[];
  /** The instructor's, whose interpreters must be installed. */
  scripts?: (Checker | undefined)[];
  /** Their frameworks are installed, and compiled with the image. */
  suites?: Suite[];
  /** Those that the self-test tries. */
  instruments?: ('ThreadSanitizer' | 'LeakSanitizer' | 'valgrind')[];
  /** Each is tried before any student's code, and a finding stands only for its release. */
  linters?: Linter[];
  /** The counter of instructions is compiled with the image. */
  counter?: boolean;
  /** What the cases that it reruns are allowed, where it has no limits of its own. */
  permissions?: Permission[];
  /** The model is shown the solution, so the zip holds it. */
  solution?: boolean;
}

export const MEASURED = { gradedBy: 'runs', inherits: ['files', 'build', 'limits', 'allow'] } as const;
export const AGAINST_SOLUTION = { ...MEASURED, inherits: [...MEASURED.inherits, 'solution'] } as const;
