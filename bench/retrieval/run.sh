#!/bin/sh
# From the repository's root: bench/retrieval/run.sh FOLDER_OF_PDFS [QUESTIONS]
set -eu
script=node_modules/.cache/retrieval.mjs
npx esbuild bench/retrieval/run.ts --bundle --packages=external --platform=node --format=esm --log-level=warning --outfile="$script"
exec node "$script" "$@"
