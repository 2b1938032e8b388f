import type { Program } from '../assignment/assignment.js';
import { type Files, isCSource } from '../core/files.js';
import { onceEach } from '../core/once.js';
import type { Sandbox } from '../sandbox/run.js';
import { type Diagnostic, distinct, isError } from './diagnostics.js';
import { fixIncludes } from './includes.js';
import { runMake } from './make.js';
import { asArgument, type Compiled, gcc, link, VARIANT_FLAGS, type Variant } from './toolchain.js';

export interface CompiledFile extends Compiled {
  path: string;
}

/** One student's files for one program. Each variant is built once, with no test in reach. */
export class Project {
  /** The student's files and the course's, as the compiler gets them. */
  readonly files: Files<Buffer>;

  constructor(
    readonly sandbox: Sandbox,
    readonly program: Program,
    /** As the student wrote them. */
    readonly own: Files<Buffer>,
  ) {
    this.files = fixIncludes(new Map([...own, ...program.provided]), [...program.provided.keys()]);
  }

  flags(variant: Variant): string[] {
    return [...this.program.flags, ...VARIANT_FLAGS[variant]];
  }

  compile(path: string, flags: readonly string[], files: Files = this.files): Promise<Compiled> {
    return gcc(this.sandbox, [...flags, '-c', asArgument(path)], files);
  }

  readonly objects = onceEach((variant: Variant): Promise<CompiledFile[]> => {
    const sources = [...this.files.keys()].filter(isCSource);
    return Promise.all(sources.map(async (path) => ({ path, ...(await this.compile(path, this.flags(variant))) })));
  });

  readonly executable = onceEach(async (variant: Variant): Promise<Compiled> => {
    const { output, diagnostics } = this.program.make
      ? await runMake(this.sandbox, this.program.make, this.files, VARIANT_FLAGS[variant])
      : await this.compileAndLink(variant);
    const isStudents = ({ at }: Diagnostic) => !at || !this.program.provided.has(at.file);
    return { output, diagnostics: distinct(diagnostics).filter((found) => isError(found) || isStudents(found)) };
  });

  private async compileAndLink(variant: Variant): Promise<Compiled> {
    const compiled = await this.objects(variant);
    const diagnostics = compiled.flatMap((file) => file.diagnostics);
    const objects = compiled.flatMap((file) => file.output ?? []);
    if (compiled.length === 0)
      return { diagnostics: [{ severity: 'error', message: 'there is no .c file to compile' }] };
    if (objects.length < compiled.length) return { diagnostics };
    const linked = await link(this.sandbox, objects, this.flags(variant), this.program.libs);
    return { output: linked.output, diagnostics: [...diagnostics, ...linked.diagnostics] };
  }
}
