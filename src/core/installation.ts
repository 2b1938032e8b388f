import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';

function findPackage(folder: string): string {
  if (fs.existsSync(join(folder, 'native/launcher'))) return folder;
  if (dirname(folder) === folder) throw new Error('This copy of Rubricate lacks its native/ folder.');
  return findPackage(dirname(folder));
}

/** The folder that holds `dist/` and `native/`: a checkout, an installed package or an unpacked zip. */
export const INSTALLATION = findPackage(dirname(fileURLToPath(import.meta.url)));

export const VERSION: string = fs.readJsonSync(join(INSTALLATION, 'package.json')).version;
