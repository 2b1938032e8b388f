/** All that a measurement can say. report/measured/ must have words for each kind, and the compiler sees to that. */

import type { RunFault } from '../faults/fault.js';
import type { ArbitraryStatus } from '../toolchain/causes.js';
import type { CompileHeadline, CompilerFault } from './compile.js';
import type { StepFault } from './dialogue.js';
import type { GrowthHeadline, MostWork } from './growth/check.js';
import type { ProgramFault } from './io.js';
import type { LintFault, LintHeadline } from './lint.js';
import type { MemoryFault, MemoryHeadline } from './memory.js';
import type { MutantsHeadline } from './mutants.js';
import type { OutputFault } from './output/expectation.js';
import type { ProbeHeadline } from './probe.js';
import type { ReportFault } from './reports/grade.js';
import type { Breach, RuleHeadline } from './rule.js';
import type { ScriptHeadline } from './script.js';
import type { Stopped } from './stopped.js';
import type { TestFault } from './unit.js';

/** What an item's cases are, or what it looks at. */
export type Subject = 'cases' | 'tests' | 'memory' | 'threads';

/** For a case that has no name to show. */
export type StandIn =
  { kind: 'hidden-test' | 'unnamed-test' | 'end-of-tests' } | { kind: 'numbered-test'; number: number };

export type Headline =
  | { kind: 'cases-run'; of: Subject }
  | CompileHeadline
  | LintHeadline
  | GrowthHeadline
  | MemoryHeadline
  | MutantsHeadline
  | ProbeHeadline
  | RuleHeadline
  | ScriptHeadline;

export type Fault =
  | CompilerFault
  | RunFault
  | ArbitraryStatus
  | Stopped
  | OutputFault
  | StepFault
  | ProgramFault
  | TestFault
  | MemoryFault
  | MostWork
  | ReportFault
  | LintFault
  | Breach;
