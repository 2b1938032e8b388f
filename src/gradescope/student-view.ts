/** results.json as Gradescope shows it, in the terminal. A score that is provisional or overridden says so. */
import type { Audit } from '../report/audit.js';
import { isOverridden, marksOn } from '../report/marks.js';
import type { Results, TestResult } from './results.js';

/** Before grades are published. */
export function studentView({ output, tests }: Results, audit: Audit): string {
  const visible = tests.filter(({ visibility }) => visibility === 'visible');
  return [
    output,
    ...visible.map((test) => `${headline(test, audit)}\n${test.output.replace(/^(?=.)/gm, '    ')}`),
    ...(visible.length === tests.length ? [totalLine(audit)] : []),
  ].join('\n\n');
}

/** What that view leaves out. */
export function hiddenView({ tests }: Results, audit: Audit): string {
  const hidden = tests.filter(({ visibility }) => visibility !== 'visible');
  if (hidden.length === 0) return '';
  return ['Hidden from the student:', ...hidden.map((test) => headline(test, audit)), totalLine(audit)].join('\n');
}

export const totalLine = (audit: Audit): string => `Score: ${audit.score} / ${audit.max_score}${marksOn(audit)}`;

export function headline({ number, name, score, max_score, status, extra_data }: TestResult, audit: Audit): string {
  const isPending = extra_data.state === 'pending';
  const sign = status === 'passed' ? '✓' : isPending ? '?' : '✗';
  const mark = audit.findings.some((entry) => entry.id === extra_data.id && isOverridden(entry)) ? ', overridden' : '';
  return `${sign} ${number} ${name} (${isPending ? 'pending' : score} / ${max_score}${mark})`;
}
