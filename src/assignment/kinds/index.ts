/** Each kind of item has its `traits`, a `schema` for its keys and a way to `load` them. items.ts says what it may add. */

import * as compile from './compile.js';
import * as growth from './growth.js';
import * as io from './io.js';
import * as judge from './judge.js';
import * as lint from './lint.js';
import * as memory from './memory.js';
import * as mutants from './mutants.js';
import * as probe from './probe.js';
import * as rule from './rule.js';
import * as script from './script.js';
import * as staff from './staff.js';
import * as text from './text.js';
import * as unit from './unit.js';

export const KINDS = { compile, io, unit, memory, mutants, probe, growth, rule, lint, script, judge, text, staff };
