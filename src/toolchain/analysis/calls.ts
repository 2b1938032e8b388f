import { blankCommentsAndLiterals } from '../../core/c-text.js';
import type { Location } from '../diagnostics.js';
import type { Translation } from './translation.js';

/** gcc calls these by itself, to copy or clear a large struct. */
const IMPLICIT = new Set(['memcpy', 'memmove', 'memset', 'memcmp']);

export function firstMention(translations: readonly Translation[], pattern: RegExp): Location | undefined {
  return translations.flatMap(({ lines }) => lines).find(({ text }) => pattern.test(blankCommentsAndLiterals(text)))
    ?.at;
}

const mentionOf = (translations: readonly Translation[], name: string) =>
  firstMention(translations, new RegExp(`\\b${name}\\b`));

/** Each with its symbols of that name. One of C++ counts only where the code mentions it. */
function withSymbols(translations: readonly Translation[], name: string) {
  const isMentioned = mentionOf(translations, name) !== undefined;
  const candidates = translations.filter(({ language }) => isMentioned || !language.hasOverloads);
  return Promise.all(
    candidates.map(async (each) => ({
      ...each,
      named: (await each.symbols()).filter((symbol) => symbol.name === name),
    })),
  );
}

export async function defines(translations: readonly Translation[], name: string): Promise<boolean> {
  return (await withSymbols(translations, name)).some(({ named }) => named.some(({ defined }) => defined));
}

/** Where the code uses a library's function. A student's own function of that name is not the library's. */
export async function findLibraryUse(
  translations: readonly Translation[],
  name: string,
): Promise<{ at?: Location } | undefined> {
  const builtIn = firstMention(translations, new RegExp(`\\b__builtin_${name}\\b`));
  if (builtIn) return { at: builtIn };
  const all = await withSymbols(translations, name);
  const isExported = all.some(({ named }) => named.some(({ exported }) => exported));
  const users = all.filter(({ named }) => named.some(({ defined }) => !defined));
  if (isExported || users.length === 0) return undefined;
  const at = mentionOf(users, name);
  // The C++ library's inline code calls C functions of its own accord.
  const isImplicit = IMPLICIT.has(name) || users.every(({ language }) => language.hasOverloads);
  return at || !isImplicit ? { at } : undefined;
}
