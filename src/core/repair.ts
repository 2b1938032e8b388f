/** What the search for a repair found, for one program of a submission. It holds no points. */
import * as z from 'zod';

/** `before` and `after` are whole lines. `after` holds several where a line was added. */
export const LineEdit = z.object({ file: z.string(), line: z.number(), before: z.string(), after: z.string() });
export type LineEdit = z.infer<typeof LineEdit>;
