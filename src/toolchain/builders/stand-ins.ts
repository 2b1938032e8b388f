/**
 * Programs that a build tool finds before the system's. A build file may ignore CC and CFLAGS, so this is how a
 * variant's flags reach every compiler, and how we learn what was compiled and with which flags.
 */
import { type BuildTool, buildText, filesOf } from '../../core/build-files.js';
import { editSource } from '../../core/c-text.js';
import type { Files } from '../../core/files.js';
import { asOnUbuntu, UBUNTU_SPECS } from '../distribution.js';
import { LANGUAGES } from '../languages/index.js';

export const STAND_INS = '.compilers';
/** Each call is its compiler, its folder and its arguments, each ended by NUL, and then a line end and a NUL. */
export const CALL_LOG = `${STAND_INS}/calls`;
/** Each compiler whose place gcc took, and each flag that gcc did not know, on a line of its own. */
export const REPLACED_LOG = `${STAND_INS}/replaced`;
/** Set while a tool only tries the compilers. Those calls are neither logged nor instrumented. */
export const CONFIGURING = 'RUBRICATE_CONFIGURING';

const USUAL_NAMES = ['gcc', 'cc', 'g++', 'c++', 'clang', 'clang++'];
const COMPILER = String.raw`(?:\w+-linux-gnu-)?(?:gcc|g\+\+|clang\+\+|clang|cc|c\+\+)(?:-[\d.]*\d)?(?![\w+./-])`;

/** A compiler named by its full path would bypass the stand-ins. */
export const throughStandIns = (text: string): string =>
  text.replace(new RegExp(`(?<![\\w/.])(?:/usr(?:/local)?)?/bin/(?=${COMPILER})`, 'g'), '');

/** The files to lay over the project's. */
export function standIns(files: Files<Buffer>, tool: BuildTool, release: number, flags: readonly string[]): Files {
  const text = [...tool.options, buildText(filesOf(tool), files)].join('\n');
  const named = text.match(new RegExp(`(?<![\\w.+-])${COMPILER}`, 'g')) ?? [];
  const script = compilerScript(release, flags);
  return new Map<string, string | Buffer>([
    ...[...files]
      .filter(([path]) => filesOf(tool).isInput(path))
      .map(([path, content]) => [path, editSource(content, throughStandIns)] as const),
    ...[...USUAL_NAMES, ...named.slice(0, 50)].map((name) => [`${STAND_INS}/${name}`, script] as const),
    ...UBUNTU_SPECS,
    // Every rule is run, so one that makes a folder may find it there.
    [`${STAND_INS}/mkdir`, '#!/bin/sh\nexec /bin/mkdir -p "$@"\n'],
  ]);
}

function compilerScript(release: number, variantFlags: readonly string[]): string {
  const { c, 'c++': cpp } = LANGUAGES;
  const isVariant = variantFlags.length > 0;
  return `#!/bin/sh
root=$(cd -P "\${0%/*}/.." && pwd)
asked=\${0##*/} name=\${0##*/}
PATH=\${PATH#*/${STAND_INS}:}
cd -P .
# gcc takes the place of a compiler that is not installed${isVariant ? ', and of clang, whose sanitizers differ' : ''}.
case $name in *++*) usual=g++ ;; *) usual=gcc ;; esac
command -v "$name" >/dev/null || name=$usual
case $name in cc | c++${isVariant ? ' | clang*' : ''}) name=$usual ;; esac
case $asked in cc | c++ | "$name") ;; *) ${WITHOUT_UNKNOWN_FLAGS} ;; esac
if [ -z "$${CONFIGURING}" ]; then
${WITH_RELATIVE_PATHS}
printf '%s\\0' "$name" ".\${PWD#"$root"}" "$@" '
' >>"$root/${CALL_LOG}"
set -- $as_from_top "$@"
fi
case "$name $* " in
  'g++ '* | 'gcc '*.cpp\\ * | 'gcc '*.cc\\ * | 'gcc '*.cxx\\ *) set -- ${cpp.baseline(release, []).join(' ')} "$@" ;;
  'gcc '*'-pedantic-errors '*) set -- ${c.baseline(release, ['-pedantic-errors']).join(' ')} "$@" ;;
  'gcc '*) set -- ${c.baseline(release, []).join(' ')} "$@" ;;
esac
case $name in clang*) ;; *) set -- ${asOnUbuntu('"$root"').join(' ')} "$@" ;; esac
[ -z "$${CONFIGURING}" ] || exec "$name" "$@"
${isVariant ? variantLines(variantFlags) : ''}
exec "$name" "$@"
`;
}

/** gcc is asked about each flag once, since another compiler has flags of its own, such as -ferror-limit. */
const WITHOUT_UNKNOWN_FLAGS = `
known="$root/${STAND_INS}/known" replaced="$root/${REPLACED_LOG}" is_value=
echo "$asked" >>"$replaced"
for argument; do
  shift
  [ -z "$is_value" ] || { is_value= && continue; }
  case $argument in
    -Xclang | -mllvm | -target) is_value=1 && echo "$argument" >>"$replaced" && continue ;;
    -W[lap],* | --param | --sysroot | --version) ;;
    -[fWQRgm-]?* | -stdlib=* | -rtlib=*)
      grep -qsxFe "$argument" "$replaced" && continue
      if ! grep -qsxFe "$argument" "$known"; then
        if "$name" "$argument" -E -x c /dev/null >/dev/null 2>&1; then echo "$argument" >>"$known"
        else echo "$argument" >>"$replaced" && continue; fi
      fi ;;
  esac
  set -- "$@" "$argument"
done`;

/** The program will run in another folder, so neither it nor a message may hold this one's path. */
const WITH_RELATIVE_PATHS = `top=. below=\${PWD#"$root"} as_from_top=
while [ "$below" != "\${below%/*}" ]; do top=\${top%.}../. below=\${below%/*}; done
top=\${top%/.}
case "$PWD/ $*" in "$root"/*" "*"$root"*)
  as_from_top=-fmacro-prefix-map=$top/=
  for argument; do
    shift
    case $argument in
      -Wl,-rpath,*"$root"*)
        for up in '' /.. /../.. /../../..; do set -- "$@" "$(echo "$argument" | sed "s|$root|\\$ORIGIN$up|g")"; done ;;
      -D*"$root"*) set -- "$@" "\${argument%%"$root"*}/proc/self/cwd\${argument#*"$root"}" ;;
      *"$root"*) set -- "$@" "\${argument%%"$root"*}$top\${argument#*"$root"}" ;;
      *) set -- "$@" "$argument" ;;
    esac
  done ;;
esac`;

/** No sanitizer works in a static program, and -no-pie would cancel -shared. */
const variantLines = (flags: readonly string[]) => `position=${flags.includes('-no-pie') ? '-no-pie' : ''}
for argument; do
  shift
  case $argument in -shared) position= ;; -static | -s) continue ;; esac
  set -- "$@" "$argument"
done
set -- "$@" ${flags.filter((flag) => flag !== '-no-pie').join(' ')} $position "-fdebug-prefix-map=$root=/proc/self/cwd"`;
