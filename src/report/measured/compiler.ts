import type { CompilerFault } from '../../checks/compile.js';
import { type Block, listing } from '../../core/finding.js';
import { plural } from '../../core/text.js';
import type { Format } from '../../documents/format.js';
import { describe, describeAll } from '../../toolchain/diagnostics.js';
import { meaningOf } from './compiler-causes.js';
import { quoteSource, remark } from './listings.js';
import { type Beside, sentences } from './words.js';

const AS_PLAIN_TEXT = 'Paste your code into a code editor, save it from there, and submit again.';
const FORMATS: Record<Format, [name: string, advice: string]> = {
  rtf: ['rich text (RTF)', 'Save it as plain text, and submit again. In TextEdit, choose Format > Make Plain Text.'],
  word: ['a Word document, or one like it', AS_PLAIN_TEXT],
  pdf: ['a PDF', AS_PLAIN_TEXT],
  html: [
    'a web page (HTML)',
    'Hand in the code itself, and not a page that shows it. On GitHub, download the "Raw" file.',
  ],
  image: ['a picture', 'Hand in the file of code itself.'],
  archive: ['an archive, such as a zip', 'Hand in the files themselves, or a zip whose name ends in .zip.'],
  program: [
    'a compiled program',
    'Hand in the code that you wrote. Take care: a compiler overwrites the file that is named after -o.',
  ],
};

/** Ours, where the tool said nothing. */
export function messageOf({ message, cause }: Pick<CompilerFault, 'message' | 'cause'>): string {
  if (message) return message;
  if (cause?.kind === 'no-source') return `there is no ${cause.file} file to compile`;
  if (cause?.kind === 'not-source') return `${cause.file} is ${FORMATS[cause.format][0]}, and not plain source code`;
  if (cause?.kind === 'needs-network') return 'the build tried to download something, and has no network';
  if (cause?.kind === 'not-made') return `the build ended without making ${cause.file}`;
  return cause?.kind === 'compiler-out-of-time-or-memory'
    ? 'the compiler ran out of time or memory. Look for an #include of something that is not a header, or a huge array or macro'
    : 'the build failed';
}

export function adviceOn({ message, cause }: CompilerFault): string {
  if (cause?.kind === 'not-source') return FORMATS[cause.format][1];
  if (cause?.kind === 'needs-network')
    return 'Take FetchContent and ExternalProject out of CMakeLists.txt, or put them behind an option that is off.';
  if (cause?.kind === 'inside-library')
    return 'This line uses the standard library in a way that does not fit your types. The message comes from inside the library, and names what is missing.';
  if (cause?.kind === 'source-included')
    return `${cause.by} has #include "${cause.file}", so ${cause.file} is compiled twice: once by itself, and once as part of ${cause.by}. Declare its functions in a header, and include that instead.`;
  const advice = meaningOf(message);
  return sentences(advice, message.includes('[-Werror') && 'This assignment treats warnings as errors.');
}

/** Errors first. */
const inOrder = (faults: readonly CompilerFault[]) =>
  faults
    .toSorted((a, b) => Number(a.kind === 'warning') - Number(b.kind === 'warning'))
    .map((fault) => ({ ...fault, severity: fault.kind, message: messageOf(fault) }));

export const listDiagnostics = (faults: readonly CompilerFault[], count: number): Block =>
  listing('The compiler says', describeAll(inOrder(faults), count));

/** Leads with the first error, because later ones often only follow from it. `count` includes those that were not kept. */
export function explainDiagnostics(faults: readonly CompilerFault[], beside: Beside, count = faults.length): Block[] {
  const [first, ...rest] = inOrder(faults);
  if (!first) return [];
  return [
    listing(rest.length > 0 ? `The first ${first.kind}` : 'The compiler says', describe(first)),
    ...quoteSource(first.at, beside, { withLineBefore: true }),
    ...remark(adviceOn(first)),
    ...(rest.length > 0 ? [listing(`And ${plural(count - 1, 'other')}`, describeAll(rest, count - 1))] : []),
  ];
}
