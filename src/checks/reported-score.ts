/** How an instructor's script or checker reports: `{ "score": 0.5, "message": "..." }`, or else its exit status. */
import * as z from 'zod';
import { GraderFault } from '../core/errors.js';
import { shorten } from '../core/text.js';
import { exitedWith, type Run } from '../sandbox/run.js';

const Report = z.object({ score: z.number().min(0).max(1), message: z.string().default('') });

export function readReportedScore(run: Run, reporter: string): z.output<typeof Report> {
  const output = run.stdout.toString().trim();
  // The report comes last, and may be spread over several lines.
  const report = output.slice(output.lastIndexOf('\n{') + 1);
  if (!/^\{.*"score".*\}$/s.test(report.slice(0, 20_000)))
    return { score: Number(exitedWith(run, 0)), message: output };
  try {
    return Report.parse(JSON.parse(report));
  } catch {
    throw new GraderFault(
      `${reporter} must print JSON with a "score" from 0 to 1, but printed: ${shorten(report, 200)}`,
    );
  }
}
