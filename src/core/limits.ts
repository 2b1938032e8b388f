export const PERMISSIONS = ['sockets', 'ipc', 'terminal'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** Bounds on one run. */
export interface Limits {
  /** CPU seconds. */
  time: number;
  /** Seconds on the clock. By default twice `time`, plus one. */
  wall?: number;
  /** Resident megabytes. */
  memory: number;
  /** Megabytes, for each stream and each file. */
  output: number;
  /** What it may use that is otherwise refused. */
  allow?: readonly Permission[];
}

export const MEGABYTE = 1024 * 1024;

export const wallSeconds = (limits: Limits): number => limits.wall ?? 2 * limits.time + 1;
