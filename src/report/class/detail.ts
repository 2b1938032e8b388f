/** One student's whole record, for the page. */
import { type Assignment, type Item, isForStaff, isWritten, itemsOf } from '../../assignment/assignment.js';
import { isCFile } from '../../core/files.js';
import { judgmentIn } from '../../core/finding.js';
import { lineAt } from '../../core/text.js';
import { overridesFor } from '../../policy/overrides.js';
import { makeRedactor, type Redactor } from '../../submission/redact.js';
import { type AuditedFinding, exchangesOf } from '../audit.js';
import { lateNotice } from '../feedback.js';
import { printable, render } from '../render.js';
import { sourcesFor, spansOf } from './sources.js';
import type { Student } from './student.js';
import type { DecisionView, Detail, ItemDetail, SourceView, Span } from './view.js';

const MOST_CHARACTERS = 400_000;

export function redactorFor({ people, sources }: Student, assignment: Assignment): Redactor {
  const texts = (isCode: boolean) => sources.flatMap(([path, text]) => (isCFile(path) === isCode ? text : []));
  const course = itemsOf(assignment).flatMap((item) => ('statement' in item ? (item.statement ?? []) : []));
  return makeRedactor({ people, code: texts(true), prose: texts(false), course: [...new Set(course)].join('\n') });
}

export function detailOf(student: Student, assignment: Assignment): Detail {
  const { audit } = student;
  const redactor = redactorFor(student, assignment);
  const sources = student.sources.map(([path, whole]): SourceView => {
    const text =
      whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS)}\n… (the rest is left out)` : whole;
    const masked = {
      path: redactor.path(path),
      text: printable(isCFile(path) ? redactor.code(text) : redactor.prose(text)),
    };
    const plain = { path, text: printable(text) };
    return masked.path === path && masked.text === plain.text ? plain : { ...plain, masked };
  });
  const items = itemsOf(assignment).flatMap((item) => {
    const entry = audit.findings.find(({ id }) => id === item.id);
    return entry ? [[item.id, itemDetail(item, entry, student, redactor)] as const] : [];
  });
  const notes = [audit.cap, audit.lateness && lateNotice(audit.lateness), ...audit.notes.map(redactor.output)];
  return {
    notes: notes.flatMap((note) => (note ? printable(note) : [])),
    sources,
    items: Object.fromEntries(items),
    decisions: decisionsOn(student, assignment),
    repair: audit.repair?.edits,
  };
}

function itemDetail(item: Item, entry: AuditedFinding, student: Student, redactor: Redactor): ItemDetail {
  const { audit } = student;
  const judgment = judgmentIn(entry);
  const exchanges = exchangesOf(audit, entry.id);
  const own = sourcesFor(item, student);
  const [file = '', document = ''] = own[0] ?? [];
  const spanOf = (quote = '', from = 0): Span[] => {
    // A quote has its spacing evened out, and may have a name masked.
    const words = quote
      .split(/\s+/, 400)
      .filter(Boolean)
      .map((word) => word.replace(/[^\p{L}\d]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`));
    const match = words.length > 0 && new RegExp(words.join('\\s+'), 'u').exec(document.slice(from));
    if (!match) return [];
    const start = from + match.index;
    return [{ file, line: lineAt(document, start), lastLine: lineAt(document, start + match[0].length) }];
  };
  const spans = isWritten(item) ? spansOf(item, student) : [];
  const [offset = 0, end] = [spans[0]?.start, spans.at(-1)?.end];
  const section = end ? { file, line: lineAt(document, offset), lastLine: lineAt(document, end) } : undefined;
  const flagged = audit.review.flatMap(({ id, at }) => (id === entry.id && at ? { ...at, lastLine: at.line } : []));
  const criteria = judgment?.answer?.criteria ?? [];
  return {
    files: own.map(([path]) => path),
    section,
    verdict: judgment?.verdict,
    reason: judgment && printable(judgment.reason),
    sure: judgment?.sure,
    votes: judgment?.votes,
    criteria,
    evidence: [...(judgment?.evidence ?? []), ...criteria.flatMap(({ quote }) => spanOf(quote, offset))],
    flagged,
    feedback: isForStaff(item) && entry.state === 'pending' ? '' : redactor.output(render(entry.feedback, 'text')),
    advice: printable(judgment?.advice ?? ''),
    passages: exchanges[0]?.passages.map(({ citation }) => citation) ?? [],
    prompt: printable(exchanges[0] ? [exchanges[0].system, ...exchanges[0].parts].join('\n\n') : ''),
    replies: exchanges.flatMap(({ attempts }) => attempts.flatMap(({ reply }) => (reply ? printable(reply) : []))),
  };
}

function decisionsOn({ name, audit }: Student, assignment: Assignment): DecisionView[] {
  const { own, holding } = overridesFor(
    assignment,
    { name },
    { hashes: audit.hashes, partialHashes: audit.former_hashes ?? [] },
  );
  return own.map((override) => {
    const { submission: _, work: __, ...decision } = override;
    const latest = override.item ? holding.find(({ item }) => item === override.item) : override;
    return {
      ...decision,
      status: !holding.includes(override) ? 'lapsed' : latest === override ? 'counts' : 'replaced',
    };
  });
}
