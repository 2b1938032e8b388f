import * as z from 'zod';

/** What a student reads at a line of their code. */
export const LineComment = z.object({
  file: z.string(),
  line: z.number(),
  /** A clue is a line that takes part, such as the one that printed a wrong result, and may itself be right. */
  kind: z.enum(['fault', 'clue', 'error', 'warning', 'rule', 'advice', 'staff']),
  text: z.string(),
  /** The ids of the items that it comes from. None, for staff's. */
  items: z.array(z.string()),
});
export type LineComment = z.infer<typeof LineComment>;

export const COMMENT_LABELS: Record<LineComment['kind'], string> = {
  fault: 'Fault',
  clue: 'Clue',
  error: 'Compiler error',
  warning: 'Compiler warning',
  rule: 'Rule',
  advice: 'Advice',
  staff: 'From the course staff',
};
