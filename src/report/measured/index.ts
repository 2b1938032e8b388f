/** What a student reads about a measured item. It is made from the finding alone. */

import type { Item } from '../../assignment/assignment.js';
import type { CompilerFault } from '../../checks/compile.js';
import type { Fault, Headline } from '../../checks/kinds.js';
import { CASES_IN_BRIEF } from '../../checks/measured.js';
import { type Block, type Graded, prose } from '../../core/finding.js';
import { groupBy } from '../../core/group.js';
import {
  failedCases,
  faultsOfItem,
  type MeasuredCase,
  type Measurement,
  type StoredFault,
  unpack,
} from '../../core/measurement.js';
import { listOf, plural } from '../../core/text.js';
import { faultsOfCase, hasOwnEvidence, NOUNS, nameCases, sayFailed, tellCase } from './cases.js';
import { explainDiagnostics, listDiagnostics } from './compiler.js';
import { describeEnd } from './endings.js';
import { inFull, isRunFault, tellFault } from './faults.js';
import { tellBeyond, tellWithin } from './growth.js';
import { lintHeadline } from './lint.js';
import { listed, remark } from './listings.js';
import { type Beside, sentences, type Told, type Words, wordsFor } from './words.js';

/** What the rest of the record adds to a case, or to a fault of a whole item. `pointer` says where it is explained. */
export type Additions = (subject: MeasuredCase | StoredFault) => Pick<Beside, 'traced' | 'why'> & { pointer?: string };

interface Whole {
  measured: Measurement;
  item?: Item;
  /** Those of the item as a whole, and what stands beside them. */
  faults: Fault[];
  beside: Beside;
  additionsTo: Additions;
}

const NOT_DONE = {
  cases: 'these cases could not run',
  tests: 'these tests could not run',
  memory: 'its use of memory could not be checked',
  threads: 'its use of threads could not be checked',
  rule: 'this rule could not be checked',
  probe: 'no input could be tried',
  growth: 'its work could not be counted',
  script: 'this check could not run',
};
const PASSED = { fully: 'Passed.', partly: 'Partly passed.', no: 'Not passed.' };
const LAST_LINES = 'The last lines that it printed';

const HEADLINES: Words<Headline, Told, Whole> = {
  'cases-run': ({ of }, whole) => {
    const [{ length }, failed] = [whole.measured.cases, failedCases(whole.measured)];
    return [
      `${length - failed.length} of ${plural(length, NOUNS[of])} passed.`,
      ...listCases(whole),
      ...listFaults(whole),
    ];
  },

  build: ({ errors }) => [errors > 0 ? 'Your code does not compile.' : 'Your code compiles.'],
  compilation: ({ command, errors, warnings, warningsForbidden }, whole) => {
    const details = diagnostics(whole, errors + warnings);
    if (errors > 0) return [`Your code does not compile with ${command}.`, ...details];
    if (warnings === 0) return [`Your code compiles with ${command}, without warnings.`];
    const consequence = warningsForbidden
      ? 'To pass this item, fix every warning.'
      : 'That costs nothing here, but a warning often points at a bug.';
    return [`Your code compiles with ${command}, but with ${plural(warnings, 'warning')}. ${consequence}`, ...details];
  },
  'warnings-switched-off': ({ file }) => [
    `${file} switches warnings off with a pragma. Remove it, and fix the warnings.`,
  ],
  'does-not-compile': (found, whole) => [
    `Your code does not compile, so ${NOT_DONE[found.for]}.`,
    ...diagnostics(whole),
  ],

  'checker-switched-off': ({ of, where }) => [
    `Your code switches the ${of === 'threads' ? 'thread' : of} checker off (${where}), so this item earns nothing. Remove that, and submit again.`,
  ],

  'tests-missing': ({ file }) => [`${file} is missing. Hand in your tests in a file of that name.`],
  'tests-too-large': ({ file, limit }) => [`${file} is larger than the limit of ${limit} KB.`],
  'too-many-tests': ({ file, limit }) => [`${file} has more than the limit of ${limit} tests.`],
  'tests-refused': (_, { beside }) => [beside.message?.text ?? ''],
  'tests-do-not-compile': ({ file }, whole) => [
    `${file} does not compile with the course's solution. Use only what the assignment describes.`,
    ...diagnostics(whole),
  ],
  'tests-fail-on-correct-code': ({ tests, stoppedBySanitizer }) => [
    sentences(
      `Your tests must pass on correct code, and ${listOf(tests)} did not.`,
      stoppedBySanitizer
        ? 'The sanitizer, which checks for faults while a test runs, found one. Look in your tests for a leak, an overflow or another misuse of memory.'
        : 'Check the expected values against the assignment.',
    ),
  ],
  'faulty-versions-tried': ({ testsMisuseMemory }, { measured }) => {
    const [{ length }, missed] = [measured.cases, failedCases(measured).map(({ name }) => name)];
    return [
      `Your tests pass on correct code, and catch ${length - missed.length} of ${plural(length, 'faulty version')}.`,
      ...remark(
        missed.length > 0 && `They miss ${listOf(missed, 20)}. Add tests for the cases that you have not tried yet.`,
      ),
      ...remark(
        testsMisuseMemory &&
          'Some of your tests leak or misuse memory even on correct code, so they cannot catch such a fault.',
      ),
    ];
  },

  'no-failing-input': ({ tried }) => [
    `We tried ${plural(tried, 'input')}, and found none on which your program goes wrong.`,
  ],
  'failing-input-found': (_, whole) => [
    'We found an input on which your program goes wrong.',
    ...whole.measured.cases.flatMap((each) => inFull(tellOrPoint(each, whole))),
  ],

  'growth-within': ({ atMost }, { beside }) => tellWithin(atMost, beside),
  'growth-beyond': ({ atMost }, { faults, beside }) =>
    tellBeyond(
      atMost,
      faults.find((fault) => fault.kind === 'most-work'),
      beside,
    ),
  'wrong-at-size': ({ size }, whole) => [
    `Your program goes wrong on an input of size ${size}. Its speed counts only once its answers are right.`,
    ...whole.measured.cases.flatMap((each) => inFull(tellOrPoint(each, whole))),
  ],

  'rule-kept': ['Your code follows this rule.'],
  'rule-broken': ({ places }, whole) => [
    `Your code breaks this rule in ${plural(places, 'place')}.`,
    ...listFaults(whole),
  ],

  linted: (found, whole) => [lintHeadline(found, whole.faults), ...listFaults(whole)],

  scored: ({ passed }, whole) => [
    whole.beside.score === undefined ? PASSED[passed] : `The check gave ${percentDown(whole.beside.score)}.`,
    ...listed('The check printed', whole.beside.stdout),
    ...listed('The check says', whole.beside.message),
    ...listFaults(whole),
  ],
  'tests-cut-short': [
    'The tests stopped before they had all run. The usual causes are a crash, and a call of exit in your code.',
  ],
  'no-score-printed': (_, { beside }) => [
    'The check of your code ended without giving a score.',
    ...listed('The check printed', beside.stdout),
  ],
  'script-stopped': ({ end }, { beside }) => {
    const { what, causes } = describeEnd(end);
    return [`The check of your code ${what}.`, ...remark(causes), ...listed(LAST_LINES, beside.stdout)];
  },
};

/** `item` gives the titles of the items whose cases it runs again. */
export function measuredFeedback({ measured }: Graded, item?: Item, additionsTo: Additions = () => ({})): Block[] {
  if (!measured) return [];
  const whole: Whole = {
    measured,
    faults: faultsOfItem(measured).map(unpack<Fault>),
    beside: { ...measured.shown, source: measured.source ?? {} },
    item,
    additionsTo,
  };
  const [headline, ...details] = wordsFor(HEADLINES, unpack(measured.headline), whole) ?? [
    'Your code was checked.',
    ...listFaults(whole),
  ];
  const { fullMarks } = whole.beside;
  if (!fullMarks) return [prose(headline), ...details];
  const standing = sentences(
    fullMarks.isReached && PASSED.fully,
    `Your result is ${percentDown(fullMarks.score)}, and ${percentDown(fullMarks.needed)} earns full marks.`,
  );
  // The headline of a bare score would only repeat that.
  return [prose(standing), ...remark(measured.cases.length > 0 && headline), ...details];
}

/** Down, so that a result just short of a mark does not read as that mark. */
const percentDown = (fraction: number) => `${Math.floor(fraction * 1000 + 1e-6) / 10}%`;

const listFaults = ({ measured, beside, additionsTo }: Whole) =>
  faultsOfItem(measured).flatMap((stored) => {
    const [told, { pointer }] = [tellFault(unpack(stored), beside), additionsTo(stored)];
    return pointer ? prose(sentences(told[0], pointer)) : inFull(told);
  });

/** With `count`, the item is about the compiler's messages, and so lists them even where the first is explained elsewhere. */
function diagnostics({ measured, faults, beside, additionsTo }: Whole, count?: number): Block[] {
  const pointer = faultsOfItem(measured)
    .map((stored) => additionsTo(stored).pointer)
    .find(Boolean);
  const all = faults as CompilerFault[];
  if (!pointer) return explainDiagnostics(all, beside, count);
  return [...(count ? [listDiagnostics(all, count)] : []), prose(pointer)];
}

function tellOrPoint(failed: MeasuredCase, { measured, additionsTo }: Whole): Told {
  const { pointer, ...around } = additionsTo(failed);
  if (!pointer) return tellCase(failed, measured, around);
  const told = tellCase(failed, measured, { cause: undefined, why: '' });
  const { fault } = faultsOfCase(failed, measured);
  if (fault && isRunFault(fault)) return [pointer];
  if (!fault || !hasOwnEvidence(fault)) return [sentences(told[0], pointer)];
  return failed.shown ? [...told, prose(pointer)] : told;
}

/** Cases of which there is the same to say share a sentence. */
function listCases(whole: Whole): Block[] {
  const { measured, item } = whole;
  const all = failedCases(measured).map((failed, index) => {
    const [brief, ...details] = tellOrPoint(failed, whole);
    return { failed, brief, details, index };
  });
  const groups = [...groupBy(all, ({ brief, details, index }) => (details.length > 0 ? index : brief)).values()];
  const namesOf = (group: typeof all) =>
    nameCases(
      group.map(({ failed }) => failed),
      measured,
      item,
      20,
    );
  const isTold = ([first]: typeof all) => first !== undefined && first.index < CASES_IN_BRIEF;
  const rest = groups.filter((group) => !isTold(group)).flat();
  return [
    ...groups
      .filter(isTold)
      .flatMap((group) => [sayFailed(namesOf(group), group[0]?.brief), ...(group[0]?.details ?? [])]),
    ...remark(rest.length > 0 && `Also failed: ${namesOf(rest.sort((a, b) => a.index - b.index))}.`),
  ];
}
