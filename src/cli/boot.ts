/**
 * dist/autograder.js. It loads the grader through V8's code cache, which the self-test writes, so that no
 * submission waits for JavaScript to be compiled. It has no imports, and so runs as CommonJS too, which starts sooner.
 */
import type { Script } from 'node:vm';

const fs = process.getBuiltinModule('node:fs');
const { dirname, join } = process.getBuiltinModule('node:path');
const vm = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

const MAIN = './main.cjs';
const isSelfTest = process.argv[3] === '--self-test';
const folder = join(dirname(fs.realpathSync(`${process.argv[1]}`)), 'autograder');
const nodeRequire = process.getBuiltinModule('node:module').createRequire(join(folder, MAIN));
const loaded = new Map<string, { module: { exports: unknown }; script: Script; cachePath: string }>();

const usesFetch = (name: string) => /openai|groq-sdk/.test(name);
const usesWebAssembly = (name: string) => usesFetch(name) || name.includes('tree-sitter');

/**
 * The parser and `fetch` use WebAssembly, which V8 would optimise at greater cost than one submission can repay.
 * A changed flag voids the caches made without it, Node's own too, so this waits until one of the two is needed.
 */
function spareOptimiser(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--wasm-tiering-budget=2000000000');
}

function load(name: string): unknown {
  if (!name.startsWith('./')) return nodeRequire(name);
  const known = loaded.get(name);
  if (known) return known.module.exports;
  // This loads Node's fetch while its cache holds.
  if (usesFetch(name)) new Headers();
  if (usesWebAssembly(name) && !isSelfTest) spareOptimiser();
  const filename = join(folder, name);
  const source = fs.readFileSync(filename);
  // V8 ignores a cache from another version of itself, but of the source it checks only the length.
  const cachePath = `${filename}.${crc32(source)}.cache`;
  const script = new vm.Script(
    `(function (module, exports, require, importModule, __filename, __dirname) {${source}\n})`,
    {
      filename,
      cachedData: fs.existsSync(cachePath) ? fs.readFileSync(cachePath) : undefined,
    },
  );
  const module = { exports: {} };
  loaded.set(name, { module, script, cachePath });
  script.runInThisContext()(module, module.exports, load, (id: string) => import(id), filename, folder);
  return module.exports;
}

/** At the end, a cache also holds the functions that were compiled only when they were called. */
function writeCaches(): void {
  const inOrder = [...loaded].sort(([a], [b]) => Number(usesWebAssembly(a)) - Number(usesWebAssembly(b)));
  for (const [name, { script, cachePath }] of inOrder) {
    if (usesWebAssembly(name)) spareOptimiser();
    fs.writeFileSync(`${cachePath}.draft`, script.createCachedData());
    fs.renameSync(`${cachePath}.draft`, cachePath);
  }
}

if (isSelfTest) process.on('exit', writeCaches);
load(MAIN);
