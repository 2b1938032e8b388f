// Lets `npm start` and `npm test` work on a fresh clone, and after a pull that changed the dependencies.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const STAMP = 'node_modules/.installed-from';
const lockHash = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

// Without a stamp, somebody has installed them by other means.
const isCurrent = existsSync(STAMP) ? readFileSync(STAMP, 'utf8') === lockHash : existsSync('node_modules/esbuild');
if (!isCurrent) {
  console.error('Installing dependencies...');
  execSync('npm ci --ignore-scripts --include=dev --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
  writeFileSync(STAMP, lockHash);
}
