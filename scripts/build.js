import { build } from 'esbuild';
import { execaSync } from 'execa';
import fs from 'fs-extra';

await fs.emptyDir('dist');
await build({
  entryPoints: {
    rubricate: 'src/cli/main.ts',
    autograder: 'src/cli/autograder.ts',
    start: 'src/cli/start.ts',
    index: 'src/api/index.ts',
  },
  outdir: 'dist',
  bundle: true,
  // What a run does not use, it does not load.
  splitting: true,
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['onnxruntime-node', 'node-llama-cpp', 'vega', 'vega-lite'],
  alias: {
    // vectra's main entry loads web scrapers and model runtimes that we have no use for.
    vectra: './node_modules/vectra/lib/LocalIndex.js',
    // 4 MB that only vectra's own keyword search reads. Ours is in textbook/keywords.ts.
    'wink-eng-lite-web-model': './scripts/empty.js',
  },
  // Bundled CommonJS packages use __filename and require.
  define: { __filename: 'import.meta.filename' },
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
await build({
  entryPoints: ['src/report/page/page.tsx', 'src/report/page/page.css'],
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  logLevel: 'warning',
});
await fs.chmod('dist/rubricate.js', 0o755);
if (!process.argv.includes('--no-types')) execaSync('tsc', { preferLocal: true, stdio: 'inherit' });
