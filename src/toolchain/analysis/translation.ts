/** A student's code as the compiler sees it: macros expanded, and comments and dead branches gone. */
import { posix } from 'node:path';
import { dropDirectives } from '../../core/c-text.js';
import { GraderFault } from '../../core/errors.js';
import { type Files, isCSource } from '../../core/files.js';
import { exitedWith } from '../../sandbox/run.js';
import { type Location, ownPath } from '../diagnostics.js';
import type { Project } from '../project.js';
import { asArgument, COMPILER_LIMITS, gcc } from '../toolchain.js';

export interface TranslatedLine {
  text: string;
  at: Location;
  /** It came out of a system header's macro, such as assert. */
  borrowed: boolean;
}

export interface ObjectSymbol {
  name: string;
  defined: boolean;
  /** Defined, and not static. */
  exported: boolean;
}

/** One .c file, with the student's headers that it includes. */
export interface Translation {
  lines: TranslatedLine[];
  includes: { header: string; at: Location }[];
  symbols: ObjectSymbol[];
}

/** Keeps each call as it was written: gcc would turn printf into puts, and glibc isalpha into a table. */
const LITERAL = ['-w', '-O0', '-fno-builtin', '-fno-lto', '-U_FORTIFY_SOURCE', '-D__NO_CTYPE'];

/** Leaves out any file that does not compile. */
export async function translate(project: Project, extraFlags: readonly string[] = []): Promise<Translation[]> {
  // These directives could pass the student's lines off as somebody else's.
  const disguises = (directive: string) => /^(line\b|\d|pragma\s+GCC\s+system_header)/.test(directive);
  const files = new Map(
    [...project.files].map(([path, content]) => [
      path,
      project.own.has(path) ? dropDirectives(content.toString(), disguises) : content,
    ]),
  );
  const flags = [...project.program.flags, ...extraFlags, ...LITERAL];
  const translations = await Promise.all(
    [...project.own.keys()].filter(isCSource).map(async (path) => {
      const [expanded, object] = await Promise.all([
        gcc(project.sandbox, [...flags, '-E', '-dI', asArgument(path)], files),
        project.compile(path, [...flags, '-fno-sanitize=all'], files),
      ]);
      if (!expanded.output || !object.output) return undefined;
      return {
        ...readExpanded(expanded.output.toString(), project.own),
        symbols: await readSymbols(project, object.output),
      };
    }),
  );
  return translations.filter((translation) => translation !== undefined);
}

function readExpanded(expanded: string, own: Files<Buffer>): Omit<Translation, 'symbols'> {
  const lines: Translation['lines'] = [];
  const includes: Translation['includes'] = [];
  let [file, line, borrowed] = ['', 0, false];
  for (const text of expanded.split('\n')) {
    const marker = /^# (\d+) "(.*)"([ \d]*)$/.exec(text);
    if (marker) {
      file = ownPath(unescapePath(marker[2] ?? ''));
      line = Number(marker[1]);
      borrowed = marker[3]?.includes('3') ?? false;
      continue;
    }
    const at = { file, line: line++ };
    if (!own.has(file)) continue;
    const header = /^#include(?:_next)? [<"]([^>"]+)/.exec(text)?.[1];
    if (header) includes.push({ header: posix.normalize(header).replace(/^.*\binclude\//, ''), at });
    else if (text.trim() && !text.startsWith('#')) lines.push({ text, at, borrowed });
  }
  return { lines, includes };
}

const unescapePath = (path: string) => path.replace(/\\(["\\])/g, '$1');

async function readSymbols(project: Project, object: Buffer): Promise<ObjectSymbol[]> {
  const job = { command: ['nm', '-P', 'unit.o'], files: new Map([['unit.o', object]]), limits: COMPILER_LIMITS };
  const run = await project.sandbox.run(job);
  if (!exitedWith(run, 0)) throw new GraderFault(`nm could not list a compiled file's symbols: ${run.stderr}`);
  return [...run.stdout.toString().matchAll(/^(\S+) (\S)/gm)].map(([, name = '', type = '']) => ({
    name: nameInSource(name),
    defined: !'Uvw'.includes(type),
    exported: type === 'T',
  }));
}

/** glibc's headers redirect some calls: scanf is `__isoc99_scanf` in the object. */
function nameInSource(symbol: string): string {
  return symbol.replace(/^(__isoc\d\d_|_IO_|__xpg_|__sysv_)/, '').replace(/^__(\w+)_chk$/, '$1');
}
