import type { Language } from './languages/index.js';

/** One source file, and how it is compiled. */
export interface Unit {
  path: string;
  flags: readonly string[];
  language: Language;
}

/** How a program is built: from the rubric's flags, or as its Makefile did it. */
export interface Recipe {
  units: Unit[];
  linkFlags: string[];
}
