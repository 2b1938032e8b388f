/** How release 0.2 explained a compiler's error. */
import type { CompilerFault } from '../../checks/compile.js';
import { type Block, listing } from '../../core/finding.js';
import { plural } from '../../core/text.js';
import { messageOf } from '../../report/measured/compiler.js';
import { quoteSource, remark } from '../../report/measured/listings.js';
import { type Beside, sentences } from '../../report/measured/words.js';
import { describe, describeAll } from '../../toolchain/diagnostics.js';

/** What gcc's messages mean, for those that first-year students meet most. */
const ADVICE: [RegExp, string][] = [
  [/undefined reference to 'main'/, 'A program needs a function named main.'],
  [
    /undefined reference/,
    'Your code uses that name, but never defines it. Check its spelling, and that you handed in its file.',
  ],
  [
    /multiple definition of 'main'/,
    'Only one of your files may have a main function. Leave out your own test programs.',
  ],
  [/multiple definition/, 'Define it in one source file only. A header should just declare it.'],
  [
    /implicit declaration/,
    'Check the spelling, #include the header that declares it, or declare it above its first use.',
  ],
  [
    /No such file/,
    'Check the spelling. If the header is your own, the assignment must ask for it and you must hand it in.',
  ],
  [
    /No rule to make target/,
    'make cannot find that file. Check its name and its folder. To keep your folders, hand in a zip.',
  ],
  [/undeclared/, 'Check the spelling, and that it is declared before this line, in this block or one around it.'],
  [
    /was not declared in this scope|does not name a type|is not a member of/,
    'Check the spelling, that it is declared before this line, and that you #include its header. Names from the standard library need std:: in front.',
  ],
  [
    /no matching function/,
    'No function of that name takes these arguments. Compare their number and types with its declaration.',
  ],
  [
    /no match for 'operator/,
    'That operator is not defined for these types. For a class of your own, you must write it.',
  ],
  [/discards qualifiers/, 'A const object can only call member functions that are declared const.'],
  [/is private within/, 'Only the class itself may use a private member. Call a public member function instead.'],
  [/use of deleted function/, 'This type cannot be copied or made in this way. Pass it by reference, or move it.'],
  [/^expected .* at end of input/, 'A closing brace is probably missing somewhere above.'],
  [/^expected /, 'The mistake is often just before this place, such as a missing semicolon or bracket.'],
  [
    /stray '\\[23]/,
    'This line has a character that is not allowed in code, such as a curly quote pasted from a document.',
  ],
  [
    /C\+\+ style comments/,
    'This assignment uses an old version of C (C90), where comments are written /* like this */.',
  ],
  [
    /loop initial declarations/,
    "This assignment uses an old version of C (C90). Declare the loop's variable at the top of the block, not inside for (...).",
  ],
  [
    /mixed declarations/,
    'This assignment uses an old version of C (C90). Declare all variables at the top of the block, before its first statement.',
  ],
  [
    /variable length array/,
    "An array's size must be a constant here. Make it as large as the assignment's limit, or use malloc.",
  ],
  [/control reaches end/, 'This function can end without returning a value. In main, return 0 at the end.'],
  [
    /unused (variable|parameter)|set but not used/,
    'Its value is never used. Remove it, or check whether you meant to use it.',
  ],
  [
    /^format .* expects/,
    'Each % in the format must match the type of its argument. Remember that scanf needs an address, such as &n, and %lf for a double.',
  ],
  [/used uninitialized/, 'Give it a value before this line reads it.'],
  [/statement with no effect/, 'This computes a value and throws it away. Assign it to a variable, or remove it.'],
  [
    /clause does not guard/,
    'Without braces, only the first statement belongs to the if, else or loop, however the others are indented.',
  ],
  [/nested functions/, 'A function is being defined inside another. Look for a missing closing brace above it.'],
  [/assignment used as truth value/, 'One = assigns, and == compares.'],
  [/multi-character/, 'Single quotes hold one character. Text takes double quotes.'],
  [/empty translation unit/, 'The file has no code in it. Check that you saved it before handing it in.'],
];

function adviceOn({ message, cause }: CompilerFault): string {
  if (cause?.kind === 'inside-library')
    return 'This line uses the standard library in a way that does not fit your types. The message comes from inside the library, and names what is missing.';
  if (cause?.kind === 'source-included')
    return `${cause.by} has #include "${cause.file}", so ${cause.file} is compiled twice: once by itself, and once as part of ${cause.by}. Declare its functions in a header, and include that instead.`;
  const advice = ADVICE.find(([pattern]) => pattern.test(message))?.[1];
  return sentences(advice, message.includes('[-Werror') && 'This assignment treats warnings as errors.');
}

/** Leads with the first error, because later ones often only follow from it. `count` includes those that were not kept. */
export function explainDiagnostics(faults: readonly CompilerFault[], beside: Beside, count = faults.length): Block[] {
  const sorted = faults.toSorted((a, b) => Number(a.kind === 'warning') - Number(b.kind === 'warning'));
  const [first, ...rest] = sorted.map((fault) => ({ ...fault, severity: fault.kind, message: messageOf(fault) }));
  if (!first) return [];
  return [
    listing(rest.length > 0 ? `The first ${first.kind}` : `The ${first.kind}`, describe(first)),
    ...quoteSource(first.at, beside, { withLineBefore: true }),
    ...remark(adviceOn(first)),
    ...(rest.length > 0 ? [listing(`And ${plural(count - 1, 'other')}`, describeAll(rest, count - 1))] : []),
  ];
}
