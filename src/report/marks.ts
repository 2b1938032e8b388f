/** A score that is provisional, or that staff have changed, is marked wherever it shows. */
import { isConfirmed } from '../policy/score.js';
import { type Audit, type AuditedFinding, isOpen } from './audit.js';

export const isOverridden = (finding: AuditedFinding): boolean =>
  finding.override !== undefined && finding.kind !== 'staff' && !isConfirmed({ ...finding, finding });

export const hasOverrides = ({ findings, adjustments = [], lateness }: Audit): boolean =>
  findings.some(isOverridden) || adjustments.length > 0 || lateness?.waived !== undefined;

/** Such as " (provisional)", or nothing. */
export function marksOn(audit: Audit): string {
  const marks = [audit.findings.some(isOpen) && 'provisional', hasOverrides(audit) && 'overridden'].filter(Boolean);
  return marks.length > 0 ? ` (${marks.join(', ')})` : '';
}
