import type { FaultKind } from '../core/finding.js';

const TOPICS: [RegExp, FaultKind][] = [
  [/\[-W(error=)?(maybe-)?uninitialized/, 'uninitialised'],
  [/\[-W(error=)?(array-bounds|stringop-over(flow|read)|format-overflow|aggressive-loop)/, 'out-of-bounds'],
  [/\[-W(error=)?(nonnull|null-dereference)\]/, 'null-pointer'],
  [/\[-W(error=)?use-after-free/, 'use-after-free'],
  [/\[-W(error=)?(free-nonheap-object|mismatched-(dealloc|new-delete))/, 'bad-free'],
  [/\[-W(error=)?format(=|-extra-args|-security)?\]/, 'format'],
  [/\[-W(error=)?(shift-)?overflow=?\]/, 'overflow'],
  [/^division by zero/, 'division-by-zero'],
  [
    /^(control reaches end|no return statement|'return' with no value|return-statement with no value)/,
    'missing-return',
  ],
  [/^implicit declaration|' undeclared|was not declared in this scope/, 'undeclared'],
];

/** The faults that these messages show, which a textbook may explain. */
export function topicsIn(diagnostics: readonly { message: string }[]): FaultKind[] {
  return [
    ...new Set(diagnostics.flatMap(({ message }) => TOPICS.find(([pattern]) => pattern.test(message))?.[1] ?? [])),
  ];
}
