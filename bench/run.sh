#!/bin/sh
# From the repository's root, after `npm run build`:
#   bench/run.sh PYTHON TEXTBOOK.pdf [ROW...]    prints the table of speeds (see bench/speed.js)
#   bench/run.sh FILE.ts [ARGUMENT...]           runs a benchmark that is written in TypeScript
set -eu
case ${1:-} in
  *.ts) ;;
  *) exec node bench/speed.js "$@" ;;
esac
script=node_modules/.cache/bench.mjs
npx esbuild "$1" --bundle --packages=external --platform=node --format=esm --log-level=warning --outfile="$script"
shift
exec node "$script" "$@"
