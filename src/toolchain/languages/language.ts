import type { Limits } from '../../core/limits.js';

export const COMPILER_LIMITS: Limits = { time: 10, memory: 512, output: 64 };

/** What differs between C and C++. */
export interface Language {
  name: string;
  /** The program that compiles and links it. */
  driver: string;
  /** Its name for gcc's -x. */
  kind: string;
  packages: string[];
  /** The package that -m32 needs besides. */
  multilib: string;
  /** The npm package of its tree-sitter grammar. */
  grammar: string;
  /** One name may stand for several functions, and for templates that leave no symbol. */
  hasOverloads: boolean;
  /** For one call of the compiler. */
  limits: Limits;
  /** Whether a flag is meant for it. A project may hold both languages, and one list of flags. */
  takes(flag: string): boolean;
  /**
   * Put before the course's flags, which can overrule them, so that code means to this release of gcc what it means to
   * Gradescope's gcc 11.
   */
  baseline(release: number, flags: readonly string[]): string[];
}
