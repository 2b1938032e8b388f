import * as z from 'zod';

/** What a student reads at a line of their code. */
export const LineComment = z.object({
  file: z.string(),
  line: z.number(),
  kind: z.enum(['fault', 'warning', 'rule', 'advice', 'staff']),
  text: z.string(),
  /** The ids of the items that it comes from. None, for staff's. */
  items: z.array(z.string()),
});
export type LineComment = z.infer<typeof LineComment>;

export const COMMENT_LABELS: Record<LineComment['kind'], string> = {
  fault: 'Fault',
  warning: 'Warning',
  rule: 'Rule',
  advice: 'Advice',
  staff: 'From the course staff',
};
