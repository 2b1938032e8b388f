/** Rubricate replaces the files that it wrote itself, and no others. */
import fs from 'fs-extra';
import { UsageError } from './errors.js';

const MARKS = {
  sheet: /^(\xef\xbb\xbf)?"?submission"?[,;]"?name"?[,;]"?sid"?[,;]"?email"?[,;]"?total"?[,;]"?max"?[,;]"?status/,
  page: /^<!doctype html>\s+<html lang="en"><head><meta charset="utf-8">.*\s+<meta http-equiv="Content-Security-Policy"/,
  results: /"(score|tests)":/,
  audit: /"rubricate":/,
  calibration: /"modes":/,
  quiz: /"seed":[\s\S]*"students":/,
  // Its names are in order, and those of ours that start with a dot come first.
  zip: /^PK[\s\S]*\.rubricate\//,
};
const START_BYTES = 65_536;

export async function refuseToOverwrite(path: string, kind: keyof typeof MARKS): Promise<void> {
  const info = fs.existsSync(path) && fs.statSync(path);
  if (!info || (info.isFile() && info.size === 0)) return;
  if (!info.isFile()) throw new UsageError(`${path} is not a file, so Rubricate cannot write its ${kind} there.`);
  const [file, start] = [fs.openSync(path, 'r'), Buffer.allocUnsafe(START_BYTES)];
  const length = fs.readSync(file, start, 0, START_BYTES, 0);
  fs.closeSync(file);
  if (MARKS[kind].test(start.toString('latin1', 0, length))) return;
  throw new UsageError(
    `${path} exists, and is not one that Rubricate wrote, so it will not be overwritten. Move it, or name another place.`,
  );
}
