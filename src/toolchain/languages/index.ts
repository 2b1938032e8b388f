import type { Program } from '../../assignment/assignment.js';
import { isCppFile } from '../../core/files.js';
import { c } from './c.js';
import { cpp } from './cpp.js';
import type { Language } from './language.js';

export type { Language };
export const LANGUAGES: Record<Program['language'], Language> = { c, 'c++': cpp };

export const languageOf = (path: string): Language => (isCppFile(path) ? cpp : c);

/** One C++ object is enough to need its library. */
export const linkerOf = (languages: readonly Language[]): Language => (languages.includes(cpp) ? cpp : c);
