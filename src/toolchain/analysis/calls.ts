import { blankCommentsAndLiterals } from '../../core/c-text.js';
import type { Location } from '../diagnostics.js';
import type { Translation } from './translation.js';

/** gcc calls these by itself, to copy or clear a large struct. */
const IMPLICIT = new Set(['memcpy', 'memmove', 'memset', 'memcmp']);

export function firstMention(translations: readonly Translation[], pattern: RegExp): Location | undefined {
  return translations.flatMap(({ lines }) => lines).find(({ text }) => pattern.test(blankCommentsAndLiterals(text)))
    ?.at;
}

export function defines(translations: readonly Translation[], name: string): boolean {
  return translations.some(({ symbols }) => symbols.some((symbol) => symbol.defined && symbol.name === name));
}

/** Where the code uses a library's function. A student's own function of that name is not the library's. */
export function findLibraryUse(translations: readonly Translation[], name: string): { at?: Location } | undefined {
  const builtIn = firstMention(translations, new RegExp(`\\b__builtin_${name}\\b`));
  if (builtIn) return { at: builtIn };
  const isExported = translations.some(({ symbols }) =>
    symbols.some((symbol) => symbol.exported && symbol.name === name),
  );
  const users = translations.filter(({ symbols }) => symbols.some((symbol) => !symbol.defined && symbol.name === name));
  if (isExported || users.length === 0) return undefined;
  const at = firstMention(users, new RegExp(`\\b${name}\\b`));
  // The C++ library's inline code calls C functions of its own accord.
  const isImplicit = IMPLICIT.has(name) || users.every(({ language }) => language.hasOverloads);
  return at || !isImplicit ? { at } : undefined;
}
