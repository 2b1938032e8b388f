/** Groups a class by what went wrong: the same behaviour, the same fault or the same slip. */
import { median } from 'simple-statistics';
import { type Assignment, isVisible, itemsOf } from '../../assignment/assignment.js';
import { isUntried } from '../../assignment/mistakes.js';
import type { Fault } from '../../checks/kinds.js';
import { isCFile } from '../../core/files.js';
import { groupBy } from '../../core/group.js';
import { failedCases, type MeasuredCase, type Measurement, unpack } from '../../core/measurement.js';
import { TOPICS } from '../../faults/fault.js';
import { behaviourOf } from '../../policy/mistakes.js';
import { messageOf } from '../measured/compiler.js';
import { describeEnd } from '../measured/endings.js';
import { tellFault } from '../measured/faults.js';
import { printable } from '../render.js';
import type { CaseCount, MistakeGroup, MistakesView } from './mistakes-view.js';
import type { Row, Student } from './student.js';

/** One student's share of a group. */
interface Sign extends Pick<MistakeGroup, 'kind' | 'id' | 'title'> {
  item?: string;
  cases: string[];
}

/** What is kept of each student until the class is grouped. */
export interface RowMistakes {
  signs: Sign[];
  cases: { item: string; name: string; hasFailed: boolean }[];
  /** Of the code, to choose a typical program by. */
  size: number;
}

const nameOf = ({ name, item }: MeasuredCase) => printable(`${name || 'unnamed'}${item ? ` (${item})` : ''}`);
const groupId = (item: string, behaviour?: string | null) => `${item} ${behaviour}`;

export function mistakesOf({ audit, sources }: Student): RowMistakes {
  const found: RowMistakes = { signs: [], cases: [], size: 0 };
  for (const entry of audit.findings) {
    if (entry.state !== 'graded' || !entry.measured) continue;
    const { id: item, measured } = entry;
    if (measured.headline.kind === 'cases-run')
      found.cases.push(...measured.cases.map((each) => ({ item, name: nameOf(each), hasFailed: each.credit < 1 })));
    if (entry.fraction < 1) found.signs.push(...faultSigns(measured).map((sign) => ({ ...sign, item })));
    const behaviour = measured.headline.kind === 'cases-run' && behaviourOf(entry);
    if (!behaviour) continue;
    const cases = failedCases(measured).map(nameOf);
    found.signs.push({ kind: 'behaviour', id: groupId(item, behaviour), title: behaviourTitle(measured), item, cases });
  }
  for (const { id: item, traces } of audit.traced ?? []) {
    const title = inWords('uninitialised');
    if (traces.some(({ neverSet }) => neverSet)) found.signs.push({ kind: 'fault', id: title, title, item, cases: [] });
  }
  const slip = audit.repair?.slip;
  if (slip) {
    const sign = { kind: 'slip', id: slip, title: slip } as const;
    const failed = found.cases.filter(({ hasFailed }) => hasFailed);
    found.signs.push(...failed.map(({ item, name }) => ({ ...sign, item, cases: [name] })), { ...sign, cases: [] });
  }
  for (const [path, text] of found.signs.length > 0 ? sources : [])
    if (isCFile(path)) found.size += text.replace(/\s/g, '').length;
  return found;
}

/** The first case that shows something. */
function behaviourTitle(measured: Measurement): string {
  const failed = failedCases(measured).find(({ behaviour }) => behaviour?.shows !== 'nothing') as MeasuredCase;
  const stored = measured.faults[failed.fault ?? -1];
  if (!stored) return `It fails ${nameOf(failed)}.`;
  const fault = unpack<Fault>(stored);
  const quoted = (line: string | null) => (line === null ? 'nothing' : JSON.stringify(line));
  const told =
    fault.kind === 'output-differs'
      ? `line ${fault.line} is ${quoted(fault.got)}, where ${quoted(fault.expected)} was expected.`
      : tellFault(fault, { source: {} })[0];
  return printable(`${nameOf(failed)}: ${told}`);
}

function faultSigns(measured: Measurement): Sign[] {
  const { faults, cases } = measured;
  const causes = new Set(cases.flatMap(({ cause }) => cause ?? []));
  // Later complaints of a compiler often only follow from its first.
  const complaint = faults.find(({ kind }) => kind === 'error') ?? faults.find(({ kind }) => kind === 'warning');
  return faults.flatMap((stored, index): Sign | [] => {
    const fault = unpack<Fault>(stored);
    if ((fault.kind === 'error' || fault.kind === 'warning') && stored !== complaint) return [];
    const isInCode = Boolean(stored.at ?? TOPICS[stored.kind]) || stored.cases.length === 0 || causes.has(index);
    const title = faultTitle(fault, causes.size > 0) ?? (isInCode ? inWords(fault.kind) : undefined);
    const cost = cases.filter(({ fault, cause }) => fault === index || cause === index).map(nameOf);
    return title ? { kind: 'fault', id: title, title: printable(title), cases: cost } : [];
  });
}

const inWords = (kind: string) => kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll('-', ' ');

/** Where the kind alone would say too little. It holds none of the student's own names or places. */
function faultTitle(fault: Fault, hasCause: boolean): string | undefined {
  switch (fault.kind) {
    case 'error':
    case 'warning':
      return `The compiler says: ${messageOf(fault)
        .replace(/; did you mean.*\?/, '')
        .replace(/'(?!main')\w+'/g, "'…'")}`;
    case 'program-stopped':
    case 'test-stopped':
      if (fault.end.kind === 'by-sanitizer' || (hasCause && fault.end.kind === 'crashed')) return undefined;
      return `The program ${describeEnd(fault.end).what}`;
    case 'forbidden-name':
    case 'forbidden-header':
    case 'not-defined':
      return `${inWords(fault.kind)}: ${fault.name}`;
    case 'lint':
      return `Lint: ${fault.check}`;
    case 'output-empty':
      return 'No output';
    default:
      return 'slip' in fault && fault.slip
        ? `In some case, the output is right but for this: ${fault.slip.replaceAll('-', ' ')}`
        : undefined;
  }
}

export function mistakesView(assignment: Assignment, rows: readonly Row[]): MistakesView {
  const signs = rows.flatMap((row) => row.mistakes.signs.map((sign) => ({ ...sign, row })));
  const notes = groupBy(assignment.mistakes, ({ item, behaviour }) => groupId(item, behaviour));
  const groups = [...groupBy(signs, ({ kind, id }) => `${kind} ${id}`).values()].map((all): MistakeGroup => {
    const ofEach = [...groupBy(all, ({ row }) => row).values()];
    const members = ofEach.flatMap((own) => own[0] ?? []);
    // A program of middling length is neither a stub nor a tangle.
    const usual = median(members.map(({ row }) => row.mistakes.size));
    members.sort((a, b) => Math.abs(a.row.mistakes.size - usual) - Math.abs(b.row.mistakes.size - usual));
    const { kind, id, title } = members[0] as Sign;
    // Each student counts once for a case.
    const cost = ofEach.flatMap((own) =>
      counted(own.flatMap(({ item = '', cases }) => cases.map((name) => ({ item, name })))),
    );
    return {
      kind,
      id,
      title,
      members: members.map(({ row, item }) => ({ name: row.name, item })),
      cases: counted(cost),
      notes: (kind === 'behaviour' && notes.get(id)?.map(({ say }) => say)) || [],
    };
  });
  const used = new Set(groups.map(({ id }) => id));
  const ran = rows.flatMap(({ mistakes }) => mistakes.cases);
  return {
    groups: groups.sort((a, b) => b.members.length - a.members.length),
    cases: [...groupBy(ran, caseId).values()].flatMap((all) => {
      const [failed] = counted(all.filter(({ hasFailed }) => hasFailed));
      return failed ? { ...failed, of: all.length } : [];
    }),
    unused: [...notes].flatMap(([id, some]) =>
      used.has(id) ? [] : some.map((each) => ({ like: each.like, say: each.say, isUntried: isUntried(each) })),
    ),
    hidden: itemsOf(assignment).flatMap((item) => (isVisible(item) ? [] : item.id)),
    shared: itemsOf(assignment).flatMap((item) => (item.shared ? item.id : [])),
  };
}

type Case = Omit<CaseCount, 'count'>;
const caseId = ({ item, name }: Case) => `${item} ${name}`;

function counted(cases: readonly Case[]): CaseCount[] {
  return [...groupBy(cases, caseId).values()].map((all) => {
    const { item, name } = all[0] as Case;
    return { item, name, count: all.length };
  });
}
