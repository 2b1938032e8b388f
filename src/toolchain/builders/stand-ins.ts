/**
 * Programs that make finds before the system's. A Makefile may ignore CC and CFLAGS, so this is how a variant's flags
 * reach every compiler, and how we learn what was compiled and with which flags.
 */
import type { Files } from '../../core/files.js';
import { isMakeInput, makefileText } from '../../core/makefile-text.js';
import { LANGUAGES } from '../languages/index.js';

export const STAND_INS = '.compilers';
/** Each call is its compiler, its folder and its arguments, each ended by NUL, and then a line end and a NUL. */
export const CALL_LOG = `${STAND_INS}/calls`;

const USUAL_NAMES = ['gcc', 'cc', 'g++', 'c++', 'clang', 'clang++'];
const COMPILER = String.raw`(?:\w+-linux-gnu-)?(?:gcc|g\+\+|clang\+\+|clang|cc|c\+\+)(?:-[\d.]*\d)?(?![\w+./-])`;

/** The files to lay over the project's. */
export function standIns(files: Files<Buffer>, release: number, variantFlags: readonly string[]): Files {
  const named = makefileText(files).match(new RegExp(`(?<![\\w.+-])${COMPILER}`, 'g')) ?? [];
  const script = compilerScript(release, variantFlags);
  // A compiler named by its full path would bypass the stand-ins.
  const fullPath = new RegExp(`(?<![\\w/.])(?:/usr(?:/local)?)?/bin/(?=${COMPILER})`, 'g');
  return new Map<string, string | Buffer>([
    ...[...files]
      .filter(([path]) => isMakeInput(path))
      .map(([path, text]) => [path, Buffer.from(text.toString('latin1').replace(fullPath, ''), 'latin1')] as const),
    ...[...USUAL_NAMES, ...named.slice(0, 50)].map((name) => [`${STAND_INS}/${name}`, script] as const),
    // Every rule is run, so one that makes a folder may find it there.
    [`${STAND_INS}/mkdir`, '#!/bin/sh\nexec /bin/mkdir -p "$@"\n'],
  ]);
}

function compilerScript(release: number, variantFlags: readonly string[]): string {
  const { c, 'c++': cpp } = LANGUAGES;
  const isVariant = variantFlags.length > 0;
  return `#!/bin/sh
root=$(cd -P "\${0%/*}/.." && pwd)
name=\${0##*/}
PATH=\${PATH#*/${STAND_INS}:}
cd -P .
# gcc takes the place of a compiler that is not installed${isVariant ? ', and of clang, whose sanitizers differ' : ''}.
case $name in *++*) usual=g++ ;; *) usual=gcc ;; esac
command -v "$name" >/dev/null || name=$usual
case $name in cc | c++${isVariant ? ' | clang*' : ''}) name=$usual ;; esac
printf '%s\\0' "$name" ".\${PWD#"$root"}" "$@" '
' >>"$root/${CALL_LOG}"
case "$name $* " in
  'g++ '* | 'gcc '*.cpp\\ * | 'gcc '*.cc\\ * | 'gcc '*.cxx\\ *) set -- ${cpp.baseline(release, []).join(' ')} "$@" ;;
  'gcc '*'-pedantic-errors '*) set -- ${c.baseline(release, ['-pedantic-errors']).join(' ')} "$@" ;;
  'gcc '*) set -- ${c.baseline(release, []).join(' ')} "$@" ;;
esac
${isVariant ? variantLines(variantFlags) : ''}
exec "$name" "$@"
`;
}

/** No sanitizer works in a static program, and -no-pie would cancel -shared. */
const variantLines = (flags: readonly string[]) => `position=${flags.includes('-no-pie') ? '-no-pie' : ''}
for argument; do
  shift
  case $argument in -shared) position= ;; -static | -s) continue ;; esac
  set -- "$@" "$argument"
done
set -- "$@" ${flags.filter((flag) => flag !== '-no-pie').join(' ')} $position "-fdebug-prefix-map=$root=/proc/self/cwd"`;
