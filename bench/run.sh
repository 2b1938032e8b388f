#!/bin/sh
# Runs a benchmark that is written in TypeScript. From the repository's root: bench/run.sh FILE [ARGUMENT...]
set -eu
script=node_modules/.cache/bench.mjs
npx esbuild "$1" --bundle --packages=external --platform=node --format=esm --log-level=warning --outfile="$script"
shift
exec node "$script" "$@"
