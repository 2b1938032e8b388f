// Lets `npm start` and `npm test` work on a fresh clone, and after a pull that changed the dependencies.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

// npm only warns of "engines", and what fails later does not name the cause.
const [major, minor] = process.versions.node.split('.').map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 20))) {
  console.error(`Rubricate needs Node 20.20, or 22.12 or later. This is Node ${process.versions.node}.`);
  process.exit(1);
}

const STAMP = 'node_modules/.installed-from';
const lockHash = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

// Without a stamp, somebody has installed them by other means.
const isCurrent = existsSync(STAMP) ? readFileSync(STAMP, 'utf8') === lockHash : existsSync('node_modules/esbuild');
if (!isCurrent) {
  console.error('Installing dependencies...');
  execSync('npm ci --ignore-scripts --include=dev --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
  writeFileSync(STAMP, lockHash);
}
