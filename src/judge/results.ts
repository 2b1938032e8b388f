/** What a model is told of a measured item or a build. A verdict's key holds this data, and none of the words. */
import type { Graded } from '../core/finding.js';
import { failedCases, faultsOfItem, placeOf, type StoredFault } from '../core/measurement.js';
import { shorten, VARIES } from '../core/text.js';

type Value = string | number | boolean | null | Value[] | { [name: string]: Value };
type Values = { [name: string]: Value };

export type Results = {
  outcome: Values;
  passed?: number;
  total?: number;
  failures: { name: string | Values; input?: string; fault: Values }[];
  /** Of the whole item. */
  faults: Values[];
};

const MOST_FAILURES = 3;
const MOST_FAULTS = 6;
const LONGEST_TEXT = 300;
/** A program's own output is told as it is, even where it is empty. */
const OUTPUTS = ['expected', 'got'];

export function resultsOf({ measured, notices = [] }: Graded): Results {
  // A build can fail before it starts, for a file that is missing.
  if (!measured) return { outcome: { kind: notices[0]?.kind ?? 'not-run' }, failures: [], faults: [] };
  const { headline, cases } = measured;
  const failed = failedCases(measured);
  const faults = faultsOfItem(measured);
  // The build is told beside the items, so an item need not repeat its diagnostics.
  const [firstError] = faults.filter(({ kind }) => kind === 'error');
  const others = faults.filter(({ kind }) => kind !== 'error' && kind !== 'warning');
  const told = headline.kind === 'build' ? faults : [firstError ?? [], others].flat();
  return {
    outcome: 'errors' in headline.values ? compiled(headline.values) : flat(headline),
    ...(cases.length > 0 && { passed: cases.length - failed.length, total: cases.length }),
    failures: failed.slice(0, MOST_FAILURES).flatMap(({ name, standIn, input, fault = -1 }) => {
      const found = measured.faults[fault];
      const named = !name && standIn ? (plain(standIn) as Values) : shorten(name, LONGEST_TEXT);
      return found ? { name: named, ...(input && { input }), fault: flat(found) } : [];
    }),
    faults: told.slice(0, MOST_FAULTS).map(flat),
  };
}

function compiled({ errors, warnings, warningsForbidden }: StoredFault['values']): Values {
  if (errors) return { kind: 'does-not-compile' };
  return warnings
    ? flat({ kind: 'compiles', values: { warnings, warningsForbidden } })
    : { kind: 'compiles-without-warnings' };
}

const flat = ({ kind, at, values }: Omit<StoredFault, 'cases'>) => plain({ kind, at, ...values }) as Values;

/** Short, and without what is false or empty. `name` is the key that the value stands under. */
function plain(value: unknown, name = ''): Value {
  if (typeof value === 'string')
    return shorten(OUTPUTS.includes(name) ? value : value.replace(VARIES, '…'), LONGEST_TEXT);
  if (typeof value !== 'object' || value === null) return value as Value;
  if (Array.isArray(value)) return value.slice(0, MOST_FAULTS).map((each) => plain(each));
  if ('file' in value && 'line' in value && !('kind' in value)) return placeOf(value as { file: string; line: number });
  const isTold = (each: unknown) => each !== undefined && each !== false && !(Array.isArray(each) && each.length === 0);
  const entries = Object.entries(value).filter(([key, each]) => isTold(each) && (each !== '' || OUTPUTS.includes(key)));
  return Object.fromEntries(entries.map(([key, each]) => [key, plain(each, key)]));
}

/** A line for the outcome and, unless brief, one for each failure and fault. Kinds and names serve as the words. */
export function tellResults({ outcome, passed, total, failures, faults }: Results, isBrief = false): string {
  const count = total === undefined ? [] : `${passed} of ${total} passed`;
  const headline = [outcome.kind === 'cases-run' ? [] : tell(outcome), count].flat().join(': ');
  if (isBrief) return headline;
  const lines = failures.map(
    ({ name, input, fault }) =>
      `Failed: ${typeof name === 'string' ? name : tell(name)}${input ? `, input ${JSON.stringify(input)}` : ''}: ${tell(fault)}`,
  );
  return [headline, ...lines, ...faults.map(tell)].join('\n');
}

const isFault = (value: Value) => typeof Object(value).kind === 'string';
const inWords = (name: string) => name.replace(/-|(?=[A-Z])/g, ' ').toLowerCase();

function tell(value: Value): string {
  if (value === null) return 'nothing';
  if (Array.isArray(value)) return value.map(tell).join(' ');
  if (typeof value !== 'object') return JSON.stringify(value);
  const { kind, at, ...rest } = value;
  const parts = Object.entries(rest).map(([name, each]) =>
    each === true ? inWords(name) : `${isFault(each) ? '' : `${inWords(name)} `}${tell(each)}`,
  );
  const subject = [kind && inWords(String(kind)), at && `at ${at}`].filter(Boolean).join(' ');
  const details = parts.join(', ');
  return subject && details ? `${subject} (${details.charAt(0).toUpperCase()}${details.slice(1)})` : subject || details;
}
