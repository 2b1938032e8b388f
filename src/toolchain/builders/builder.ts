import type { Files } from '../../core/files.js';
import type { Compiled, Unit, Variant } from '../toolchain.js';

/** The name by which cases and scripts start the program. */
export const EXECUTABLE = 'program';

/** The sources of a program and their flags, so that other items can compile them in the same way. */
export interface Recipe {
  units: Unit[];
  linkFlags: string[];
}

export interface Build extends Compiled {
  /** All that the build made. The program is there as EXECUTABLE too, unless that name is taken. */
  products: Files<Buffer>;
}

/** A way of building one project. */
export interface Builder {
  /** Whose build file, such as a Makefile, chooses the sources. It may leave some out, and build several programs. */
  buildFile: 'none' | 'course' | 'student';
  recipe(): Promise<Recipe>;
  /** The files that the build writes, among which may be sources and headers. */
  generated(): Promise<Files<Buffer>>;
  /** Rejects with a GraderFault where the variant's sanitizer was left out. */
  build(variant: Variant): Promise<Build>;
}
