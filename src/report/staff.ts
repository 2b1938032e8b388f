/** The audit record in words, for staff. */

import { UsageError } from '../core/errors.js';
import { judgmentIn } from '../core/finding.js';
import { listOf, percent, plural } from '../core/text.js';
import { type Audit, type AuditedFinding, creditIn, exchangesOf, isOpen } from './audit.js';
import { adjustmentNotice, lateNotice } from './feedback.js';
import { isOverridden, marksOn } from './marks.js';
import { printable, render } from './render.js';
import { describeRepair } from './repair.js';

const indent = (text: string) => text.replace(/^(?=.)/gm, '    ');

/** Empty where there is no reason to look. */
export function reviewList({ review }: Pick<Audit, 'review'>): string {
  const reasons = [...new Set(review.map(({ reason }) => reason))];
  const idsFor = (reason: string) => review.filter((entry) => entry.reason === reason).map(({ id }) => id);
  const lines = reasons.map((reason) => `- ${idsFor(reason).join(', ')}: ${reason.replaceAll('\n', '\n    ')}`);
  return lines.length > 0 ? printable(['For staff to review:', ...lines].join('\n')) : '';
}

export function costLine({ model, tokens, cost, seconds, exchanges, findings }: Audit): string {
  const time = `${(seconds.measuring + seconds.asking).toFixed(1)} s`;
  const open = findings.filter(isOpen).length;
  const rest = open > 0 ? ` ${plural(open, 'item')} ${open > 1 ? 'are' : 'is'} pending.` : '';
  const hasReply = exchanges.some(({ attempts }) => attempts.some(({ reply }) => reply !== undefined));
  if (!hasReply) return `${open > 0 ? 'Ran for' : 'Graded in'} ${time}.${rest}`;
  const name = `${model.name} (${model.provider}${model.provider === 'local' ? ', a preview' : ''})`;
  return `Graded in ${time} with ${name}: ${tokens.input} tokens in, ${tokens.output} out${cost === null ? '' : `, $${cost.toFixed(4)}`}.${rest}`;
}

export function explainAudit(audit: Audit, id?: string): string {
  const entries = audit.findings.filter((entry) => id === undefined || entry.id === id || entry.number === id);
  if (entries.length === 0) {
    throw new UsageError(
      `This record has no item "${id}". It has ${listOf(
        audit.findings.map((entry) => entry.id),
        100,
      )}.`,
    );
  }
  const hashes = Object.entries(audit.hashes).map(
    ([name, hash]) => `${name} ${name === 'work' ? hash : hash?.slice(0, 12)}`,
  );
  const sections = [
    [
      `${audit.title ?? 'Score'}: ${audit.score} / ${audit.max_score}${marksOn(audit)}, on ${audit.graded_at}`,
      costLine(audit),
      `Hashes: ${hashes.join(', ')}.`,
      ...(audit.toolchain ? [`Compiler: ${audit.toolchain.compiler}.`] : []),
      ...(audit.cap ? [audit.cap] : []),
      ...(audit.adjustments ?? []).map((each) => `${adjustmentNotice(each)} ${each.note}`),
      ...(audit.lateness ? [`${lateNotice(audit.lateness)} ${audit.lateness.waived ?? ''}`] : []),
      ...audit.notes,
    ].join('\n'),
    reviewList({ review: audit.review.filter((flag) => entries.some((entry) => entry.id === flag.id)) }),
    ...(entries.some((entry) => !judgmentIn(entry)) ? (audit.repairs ?? []) : []).map(describeRepair),
    ...entries.map((entry) => explainEntry(entry, audit)),
    ...(id === undefined
      ? ["Name an item to see its prompt and the model's raw replies."]
      : entries.flatMap((entry) => conversations(entry.id, audit))),
  ];
  return printable(sections.filter(Boolean).join('\n\n'));
}

function explainEntry(entry: AuditedFinding, { exchanges }: Audit): string {
  const credit = entry.override || entry.state === 'graded' ? `${percent(creditIn(entry))} credit` : entry.state;
  const judgment = judgmentIn(entry);
  const own = exchanges.filter(({ items }) => items.includes(entry.id));
  const retrieved = own[0]?.passages.map(({ id, citation }) => `${citation} [${id}]`) ?? [];
  const grounds = judgment && [
    `Verdict: ${judgment.verdict}${judgment.votes ? ` (votes: ${judgment.votes.join(', ')})` : ''}`,
    ...(judgment.reason ? [`Reason: ${judgment.reason}`] : []),
    ...(judgment.answer?.criteria ?? []).flatMap(({ name, quote }) => (quote ? `Evidence for ${name}: ${quote}` : [])),
    ...judgment.evidence.map(({ file, line, quote }) => `Evidence: ${file}:${line}: ${quote}`),
    ...(retrieved.length > 0 ? [`Passages shown: ${retrieved.join('; ')}`] : []),
    ...(own.every(({ reused }) => reused) ? ['The answer is from an earlier run on the same work.'] : []),
  ];
  const heading = `${entry.number} ${entry.id} (${entry.criterion}, ${entry.kind}, ${entry.visibility}): ${entry.score} / ${entry.max_score}, ${credit}`;
  const feedback = entry.feedback.length > 0 ? ['Feedback:', indent(render(entry.feedback, 'text'))] : [];
  const regained = entry.regained?.credit
    ? [`Of that credit, a repair gave back ${percent(entry.regained.credit)}.`]
    : [];
  const found = [...(grounds ?? []), ...regained, ...feedback].join('\n');
  if (!entry.override) return [heading, indent(found)].join('\n');
  const { note, by, at, criteria = {} } = entry.override;
  const decision = `Decided by ${by ?? 'staff'}${at ? ` on ${at}` : ''}: ${note}`;
  const verdicts = Object.entries(criteria).map(([name, verdict]) => `Staff's verdict on ${name}: ${verdict}`);
  const isSetAside = isOverridden(entry) && verdicts.length === 0;
  const label = `What the autograder had found${isSetAside ? ', which no longer counts' : ''}:`;
  return [heading, indent([decision, ...verdicts, ...(found ? [label, indent(found)] : [])].join('\n'))].join('\n');
}

function conversations(id: string, audit: Audit): string[] {
  const own = exchangesOf(audit, id);
  const prompt = own[0]
    ? [`System prompt:\n${indent(own[0].system)}`, `Prompt:\n${indent(own[0].parts.join('\n\n'))}`]
    : [];
  const replies = own.flatMap(({ attempts }, vote) =>
    attempts.map(({ retries, reply, problem }, index) =>
      [
        `${own.length > 1 ? `Vote ${vote + 1}, attempt` : 'Attempt'} ${index + 1}:`,
        ...(retries.length > 0
          ? [indent(`After ${plural(retries.length, 'failed request')}: ${retries.join('; ')}`)]
          : []),
        indent(reply ?? '(no reply)'),
        ...(problem ? [indent(`Invalid: ${problem}`)] : []),
      ].join('\n'),
    ),
  );
  return [...prompt, ...replies];
}
