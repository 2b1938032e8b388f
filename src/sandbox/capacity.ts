import { availableParallelism, totalmem } from 'node:os';
import fs from 'fs-extra';
import { MEGABYTE } from '../core/limits.js';

const MEMORY_FOR_A_RUN = 700 * MEGABYTE;

/** The container's share of CPUs, from cgroups version 2 or 1. The core count alone is the host's. */
export function cpuQuota(cgroups = '/sys/fs/cgroup'): number {
  const read = (name: string) => {
    const path = `${cgroups}/${name}`;
    return fs.existsSync(path) ? fs.readFileSync(path, 'utf8').trim() : '';
  };
  const text = read('cpu.max') || `${read('cpu/cpu.cfs_quota_us')} ${read('cpu/cpu.cfs_period_us')}`;
  const [quota = 0, period = 0] = text.split(' ').map(Number);
  return quota > 0 && period > 0 ? quota / period : Number.POSITIVE_INFINITY;
}

export function usableCpus(): number {
  return Math.max(1, Math.floor(Math.min(cpuQuota(), availableParallelism())));
}

export function concurrentRuns(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.max(1, Math.min(usableCpus(), Math.floor(memory / MEMORY_FOR_A_RUN)));
}
