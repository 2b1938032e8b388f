import { join } from 'node:path';
import fs from 'fs-extra';
import Papa from 'papaparse';
import { REPOSITORY, rubricate, workspace } from './cli.js';
import { endpoint } from './endpoint.js';

/** A copy of a folder that a release wrote. With `env`, requests for its stored address reach `server`. */
export async function fixture(name, script = undefined) {
  const folder = await workspace();
  await fs.copy(join(REPOSITORY, 'tests/fixtures', name), folder);
  const server = await endpoint(script);
  const preload = JSON.stringify(join(import.meta.dirname, 'stored-address.cjs'));
  const env = { NODE_OPTIONS: `--require ${preload}`, SCRIPTED_URL: server.url };
  const read = (path) => fs.readFile(join(folder, path), 'utf8');
  return {
    folder,
    server,
    env,
    read,
    run: (...args) => rubricate(args, { cwd: folder, env }),
    rows: async (out = 'run') =>
      Papa.parse(await read(`${out}/grades.csv`), { header: true, skipEmptyLines: true }).data,
    remove: (...names) => Promise.all(names.map((each) => fs.remove(join(folder, each)))),
  };
}
