/** The cause of a fault, as a TA would put it. Each gives the evidence and the rule, and leaves the fix to the student. */
import type { Fault } from '../../checks/kinds.js';
import type { SourceCause } from '../../checks/source-causes.js';
import { unpack } from '../../core/measurement.js';
import type { StoredCause } from '../../core/record.js';
import type { RunFault } from '../../faults/fault.js';
import { causeOfDifference } from './output-causes.js';
import { type Words, wordsFor } from './words.js';

const TYPES = { integer: 'a whole number', character: 'a single character', real: 'a float or a double', other: '' };
const RELEASES: Record<string, string> = { new: 'delete', 'new[]': 'delete[]' };

const IN_SOURCE: Words<SourceCause, string> = {
  'value-for-address': ({ reader, code }) =>
    `${reader} needs the address at which to store what it reads, and & is what gives a variable's address. Here it got the value of \`${code}\`, and took that for an address.`,
  'format-mismatch': ({ conversion, code, type }) =>
    `\`${code}\` is ${TYPES[type]}, and it is printed with ${conversion}, which is for another type. printf converts nothing: it trusts each % to match its argument.`,
  'pointer-never-set': ({ name, line }) =>
    `Line ${line} declares the pointer \`${name}\`, and nothing makes it point at anything before this line uses it. Declaring a pointer sets no memory aside for it to point at.`,
  'size-without-sizeof': ({ code, type }) =>
    `The block's size is \`${code}\`, which counts bytes, and it is used to hold values of the type ${type}. Each of those takes sizeof(${type}) bytes, so fewer of them fit.`,
  'size-of-pointer': ({ code }) =>
    `The block's size is \`${code}\`. That is the size of the pointer itself, and not of what it points at.`,
  'size-without-terminator': ({ code }) =>
    `The block's size is \`${code}\`. strlen does not count the '\\0' that ends a string, which takes a byte too.`,
  'zero-divisor': ({ code }) => `The divisor here is \`${code}\`. Follow it back to where it gets its value.`,
  'loop-includes-bound': ({ code, line }) =>
    `The loop on line ${line} runs while \`${code}\`, so it also runs when the two are equal. An array of n elements has the indexes 0 to n - 1.`,
  'condition-always-true': ({ code, name, line }) =>
    `The loop on line ${line} runs while \`${code}\`, which is always true. || needs only one side to hold, and whatever \`${name}\` is, it differs from at least one of those values.`,
  'reached-through-pointer': ({ name, inside }) =>
    `\`${name}\` is declared outside ${inside}, and this line reaches it through a pointer. A pointer does not say how many bytes lie at its address.`,
  'loop-ignores-end-of-input': ({ reader, line }) =>
    `The loop on line ${line} calls ${reader}, and never checks whether the input has ended. From then on, ${reader} reads nothing and returns EOF each time.`,
  'unbounded-copy': ({ name }) =>
    `${name} does not know how large your array is. It stores the whole text, and then a '\\0', which needs a place too.`,
  'unterminated-string': ({ name }) =>
    `${name} reads on until it meets the '\\0' that ends a string, and this array has none.`,
  'never-freed': ({ name }) =>
    `What ${name} gives you stays allocated until you hand it back with ${RELEASES[name] ?? 'free'}. Follow this pointer to where the program last has it: the block is lost once no variable points at it.`,
  'endless-recursion': ({ name }) =>
    `${name} calls itself, and each call takes stack space until it returns. Find the case in which it should stop calling itself, and check whether this input ever gets there.`,
  'sized-before-set': ({ name }) =>
    `An array gets its size when its declaration runs, and \`${name}\` has no value yet at that point. Storing one in it later does not resize the array.`,
};

/** Where the source shows nothing more. */
const BY_KIND: Partial<Record<RunFault['kind'], string>> = {
  leak: 'Each block from malloc must be handed back with free, and each from new with delete, before the last pointer to it is lost.',
  'use-after-free': 'A pointer keeps its address after free or delete, but what lay there is no longer yours to use.',
  'double-free': 'Each block is freed once. Two pointers to one block are still one block.',
  'use-after-return': "A function's local variables end when it returns, so a pointer to one is of no use afterwards.",
  overflow:
    'Each integer type has a largest value, which is 2147483647 for an int. Look at why the number grew so large.',
};

export function causeOf(fault: Fault, inSource?: StoredCause): string | undefined {
  const shown = inSource && wordsFor(IN_SOURCE, unpack(inSource), undefined);
  return (
    shown ?? (fault.kind === 'output-differs' ? causeOfDifference(fault) : BY_KIND[fault.kind as RunFault['kind']])
  );
}
