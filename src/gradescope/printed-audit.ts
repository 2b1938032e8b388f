/** Gradescope keeps no file but results.json, so the audit record goes to standard output, which only staff see. */
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { UsageError } from '../core/errors.js';
import { MEGABYTE } from '../core/limits.js';
import type { ModelChoice } from '../core/providers.js';
import { shorten } from '../core/text.js';
import { Audit } from '../report/audit.js';
import { costLine, reviewList } from '../report/staff.js';

const BEGIN = '-----BEGIN RUBRICATE AUDIT-----';
const END = '-----END RUBRICATE AUDIT-----';
/** Gradescope cuts the output at 100,000 characters. */
const MOST = { record: 85_000, review: 10_000 };

/** What an assignment does not need is left out. */
export interface InForce {
  containment?: string;
  compiler?: string;
  sanitizers?: string;
  model?: ModelChoice;
}

/** The first thing that staff read, in the image's log and beside each submission. */
export function printInForce({ containment, compiler, sanitizers, model }: InForce): string {
  const where = model?.baseUrl ? `, at ${model.baseUrl}, ${model.apiKey ? 'with a' : 'with no'} key` : '';
  return [
    `Containment: ${containment ?? 'No student code was run.'}`,
    compiler && `Compiler: ${compiler}.`,
    compiler && `Sanitizers: ${sanitizers ?? 'Not known, since setup.sh has not run here.'}`,
    `Model: ${model ? `${model.name} from ${model.provider}${where}.` : 'No item is judged.'}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function printAudit(audit: Audit): string {
  const review = shorten(reviewList(audit), MOST.review);
  const advice = 'To read this record, copy it into a file and run: rubricate explain FILE [ITEM]';
  return [review || 'Nothing needs review.', costLine(audit), advice, BEGIN, fit(audit), END].join('\n');
}

/** As plain JSON where that fits, else compressed, and at the last without its longest texts. */
function fit(audit: Audit): string {
  // A page may change runs of spaces, and what is not ASCII, on the way to the clipboard.
  const json = JSON.stringify(audit).replace(
    /[^ -~]|(?<= ) /g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  if (json.length <= MOST.record) return json;
  for (let longest = Number.POSITIVE_INFINITY; ; longest = Math.min(longest / 2, 100_000)) {
    const cut = (_: string, value: unknown) =>
      typeof value === 'string' && value.length > longest
        ? `${value.slice(0, longest)}… (cut to fit the output)`
        : value;
    const packed = gzipSync(JSON.stringify(audit, cut))
      .toString('base64')
      .replace(/.{120}/g, '$&\n');
    if (packed.length <= MOST.record || longest < 100) return packed;
  }
}

/** From audit.json, or from any text that holds the printed record. */
export function parseAudit(text: string, name: string): Audit {
  // Only the real marks start a line: a student's copy of them stands inside a quoted string.
  const printed = new RegExp(`^\\s*${BEGIN}([\\s\\S]*)^\\s*${END}`, 'm');
  const record = text.trimStart().startsWith('{') ? text : printed.exec(text)?.[1];
  if (!record)
    throw new UsageError(`${name} holds no audit record. Copy the output from ${BEGIN} to ${END}, both included.`);
  let data: unknown;
  try {
    const isJson = record.trimStart().startsWith('{');
    data = JSON.parse(
      isJson ? record : gunzipSync(Buffer.from(record, 'base64'), { maxOutputLength: 200 * MEGABYTE }).toString(),
    );
  } catch {
    throw new UsageError(`The audit record in ${name} is damaged or incomplete. Copy all of it again.`);
  }
  const audit = Audit.safeParse(data).data;
  if (audit) return audit;
  const isNewer = z.object({ version: z.number().gt(1) }).safeParse(data).success;
  throw new UsageError(
    isNewer ? `${name} comes from a newer Rubricate. Upgrade to read it.` : `${name} is not an audit record.`,
  );
}
