/** One student's whole record, for the page. */
import { type Assignment, type Item, isForStaff, isWritten, itemsOf } from '../../assignment/assignment.js';
import { idOf } from '../../assignment/overrides-log.js';
import { isCFile, isDocument, isOriginal } from '../../core/files.js';
import { judgmentIn } from '../../core/finding.js';
import { COMMENT_LABELS } from '../../core/line-comment.js';
import { lineAt } from '../../core/text.js';
import { overridesFor } from '../../policy/overrides.js';
import { couldBe } from '../../submission/candidates.js';
import { makeRedactor, type Redactor } from '../../submission/redact.js';
import { type AuditedFinding, exchangesOf } from '../audit.js';
import { lateNotice } from '../feedback.js';
import { printable, render } from '../render.js';
import { isNamedBy, needsOriginals, originalsFor, placeOf } from './originals.js';
import { sourcesFor, spansOf } from './sources.js';
import { hashesOf, type Student } from './student.js';
import type { DecisionView, Detail, ItemDetail, SourceView } from './view.js';

const MOST_CHARACTERS = 400_000;

export function redactorFor({ people, sources }: Student, assignment: Assignment): Redactor {
  const texts = (isCode: boolean) => sources.flatMap(([path, text]) => (isCFile(path) === isCode ? text : []));
  const course = itemsOf(assignment).flatMap((item) => ('statement' in item ? (item.statement ?? []) : []));
  return makeRedactor({ people, code: texts(true), prose: texts(false), course: [...new Set(course)].join('\n') });
}

export function detailOf(student: Student, assignment: Assignment): Detail {
  const { audit } = student;
  const redactor = redactorFor(student, assignment);
  // A picture's bytes are no text.
  const texts = student.sources.filter(([path]) => isDocument(path) || !isOriginal(path));
  const sources = texts.map(([path, whole]): SourceView => {
    const text =
      whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS)}\n… (the rest is left out)` : whole;
    const masked = {
      path: redactor.path(path),
      text: printable(isCFile(path) ? redactor.code(text) : redactor.prose(text)),
    };
    const plain = { path, text: printable(text) };
    return masked.path === path && masked.text === plain.text ? plain : { ...plain, masked };
  });
  const originals = (student.originals ?? []).map(({ path, copy }) => {
    const source = sources.find((each) => each.path === path) ?? sources.find((each) => couldBe(path, each.path));
    return { path, copy, maskedPath: redactor.path(path), source: source?.path };
  });
  const items = itemsOf(assignment).flatMap((item) => {
    const entry = audit.findings.find(({ id }) => id === item.id);
    return entry ? [[item.id, itemDetail(item, entry, student, redactor)] as const] : [];
  });
  const notes = [audit.cap, audit.lateness && lateNotice(audit.lateness), ...audit.notes.map(redactor.output)];
  return {
    notes: notes.flatMap((note) => (note ? printable(note) : [])),
    sources,
    originals,
    lacksOriginals: !student.originals && needsOriginals(assignment),
    items: Object.fromEntries(items),
    decisions: decisionsOn(student, assignment),
    comments: (audit.comments ?? [])
      .filter(({ kind }) => kind !== 'staff')
      .map(({ kind, text, ...rest }) => ({
        ...rest,
        label: COMMENT_LABELS[kind],
        text: printable(redactor.output(text)),
      })),
    repair: audit.repair?.edits,
    maskedRepair: audit.repair?.edits.map(({ file, line, before, after }) => {
      // Alone, a line does not show that it lies inside a comment.
      const mask = (text: string) => redactor.output(redactor.code(text));
      return { file: redactor.path(file), line, before: mask(before), after: mask(after) };
    }),
  };
}

function itemDetail(item: Item, entry: AuditedFinding, student: Student, redactor: Redactor): ItemDetail {
  const { audit } = student;
  const judgment = judgmentIn(entry);
  const exchanges = exchangesOf(audit, entry.id);
  const own = sourcesFor(item, student);
  const [file = '', document = ''] = own[0] ?? [];
  const spans = isWritten(item) ? spansOf(item, student) : [];
  const [offset = 0, end] = [spans[0]?.start, spans.at(-1)?.end];
  const section = end ? { file, line: lineAt(document, offset), lastLine: lineAt(document, end) } : undefined;
  const flagged = audit.review.flatMap(({ id, at }) => (id === entry.id && at ? { ...at, lastLine: at.line } : []));
  const criteria = judgment?.answer?.criteria ?? [];
  const originals = originalsFor(item, student);
  // Staff see all of the sources, unless the item is about a report.
  const isReport = isForStaff(item) && originals.length > 0;
  return {
    files: own.flatMap(([path]) => (isReport && !isNamedBy(item, path) ? [] : path)),
    section,
    originals,
    place: isWritten(item) ? placeOf(item, student) : undefined,
    verdict: judgment?.verdict,
    reason: judgment && printable(judgment.reason),
    sure: judgment?.sure,
    votes: judgment?.votes,
    criteria,
    quotes: criteria.flatMap(({ quote }) => (quote && section ? { ...section, words: quote } : [])),
    evidence: judgment?.evidence ?? [],
    flagged,
    feedback: isForStaff(item) && entry.state === 'pending' ? '' : redactor.output(render(entry.feedback, 'text')),
    advice: printable(judgment?.advice ?? ''),
    passages: exchanges[0]?.passages.map(({ citation }) => citation) ?? [],
    prompt: printable(exchanges[0] ? [exchanges[0].system, ...exchanges[0].parts].join('\n\n') : ''),
    replies: exchanges.flatMap(({ attempts }) => attempts.flatMap(({ reply }) => (reply ? printable(reply) : []))),
  };
}

function decisionsOn({ name, audit }: Student, assignment: Assignment): DecisionView[] {
  return overridesFor(assignment, { name }, hashesOf(audit)).entries.map(({ override, status, conflict }) => {
    const { submission: _, work, replaces, ...decision } = override;
    return { ...decision, id: idOf(override), status, conflict: conflict?.map(idOf) };
  });
}
