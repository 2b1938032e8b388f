import type { Files } from '../../core/files.js';
import type { Project } from '../project.js';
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

/** How a build tool's run went, for the course's author. */
export interface Transcript {
  /** The paths of the folder, as it was laid out. */
  folder: string[];
  commands: string[];
  /** What the tool printed on standard error, where it failed. */
  errors?: string;
  /** Compilers whose place gcc took, and their flags that it does not know. */
  replaced: { compilers: string[]; flags: string[] };
}

/** The build of one project. */
export interface Builder {
  /** What a student would type. */
  command: string;
  /** Whose build file, such as a Makefile, chooses the sources. It may leave some out, and build several programs. */
  buildFile: 'none' | 'course' | 'student';
  /** The names by which a script may start the program. */
  programNames: string[];
  recipe(): Promise<Recipe>;
  /** The files that the build writes, among which may be sources and headers. */
  generated(): Promise<Files<Buffer>>;
  /** Rejects with a GraderFault where the variant's sanitizer was left out. */
  build(variant: Variant): Promise<Build>;
  transcript?(): Promise<Transcript>;
}

/** A way of building. `text` is that of its build files, where the course has any. */
export interface Way {
  builderFor(project: Project): Builder;
  packages(text: string): string[];
  mayCompileCpp(text: string): boolean;
}
