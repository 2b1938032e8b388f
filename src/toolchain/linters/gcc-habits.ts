/** Beginners' C that gcc takes, and at which clang stops whatever its warnings. Each line keeps its number. */
import type { Files } from '../../core/files.js';

/** What clang-tidy is given for one source file. */
export interface Reading {
  files: Files<Buffer>;
  flags: readonly string[];
}

export interface ParseError {
  file: string;
  offset: number;
  message: string;
}

const DECLARATIONS = '.declarations.h';
const FREESTANDING = '-ffreestanding';
const LABEL_AT_END = /:(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*$/;
const MOST_BYTES_AFTER_LABEL = 1000;

/** The same program in a form that clang may take. There is none if no error is one of these habits. */
export function eased(reading: Reading, errors: readonly ParseError[]): Reading | undefined {
  const files = new Map(reading.files);
  const flags = new Set<string>();
  const labels = new Set<string>();
  const standard = reading.flags.findLast((flag) => /^-(std=|ansi$)/.test(flag)) ?? '-std=gnu17';
  let hasChanged = false;
  for (const { file, offset, message } of errors.toSorted((a, b) => b.offset - a.offset)) {
    // GNU C allows `void main()`.
    if (message === "'main' must return 'int'") {
      flags.add(standard.replace(/^-ansi$|^-std=iso9899:199[04].*/, '-std=c90').replace(/=(c|iso9899:\d\d)/, '=gnu'));
    }
    // That makes it an ordinary function, which would be blamed for ending without `return`.
    if (/parameters? .*'main'/.test(message)) flags.add(FREESTANDING).add('-Wno-return-type');

    // A call before the definition implies `int`, and gcc lets that turn out to be `void`.
    const [, name] = /^conflicting types for '(\w+)'/.exec(message) ?? [];
    const declared = String(files.get(DECLARATIONS) ?? '');
    if (name && !declared.includes(` ${name}(`)) {
      files.set(DECLARATIONS, Buffer.from(`${declared}void ${name}();\n`));
      flags.add(`-include${DECLARATIONS}`);
      hasChanged = true;
    }

    // Before C23, a statement must follow a label, and neither a declaration nor a `}` is one.
    const source = files.get(file);
    if (!source || !/^(expected (expression|statement)|label at end)/.test(message)) continue;
    const start = Math.max(0, offset - MOST_BYTES_AFTER_LABEL);
    const colon = source.toString('latin1', start, offset).search(LABEL_AT_END);
    if (colon < 0 || labels.has(`${file}:${offset}`)) continue;
    labels.add(`${file}:${offset}`);
    const end = start + colon + 1;
    files.set(file, Buffer.concat([source.subarray(0, end), Buffer.from(';'), source.subarray(end)]));
    hasChanged = true;
  }
  // The last standard counts, so that one is added even if it is there.
  const added = [...flags].filter((flag) =>
    flag.startsWith('-std=') ? flag !== standard : !reading.flags.includes(flag),
  );
  return hasChanged || added.length > 0 ? { files, flags: [...reading.flags, ...added] } : undefined;
}

/** As an ordinary function, `main` would be held to rules for names and prototypes that do not apply to it. */
export const isSideEffect = ({ flags }: Reading, message: string): boolean =>
  flags.includes(FREESTANDING) && message.includes("function 'main'");
