import type { Limits } from '../core/limits.js';

export const COMPILER_LIMITS: Limits = { time: 10, memory: 512, output: 64 };
