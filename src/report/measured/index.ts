import type { Block, Graded } from '../../core/finding.js';

export const measuredFeedback = (finding: Graded): Block[] => finding.feedback ?? [];
