/** What differs between C and C++. */
export interface Language {
  /** The program that compiles and links it. */
  driver: string;
  /**
   * Put before the course's flags, which can overrule them, so that code means to this release of gcc what it means to
   * Gradescope's gcc 11.
   */
  baseline(release: number, flags: readonly string[]): string[];
}
