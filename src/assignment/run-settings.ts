/** The keys of an item that runs the student's code. */
import * as z from 'zod';
import { type Limits, PERMISSIONS } from '../core/limits.js';
import { itemBase, list } from './fields.js';

export const DEFAULT_LIMITS: Limits = { time: 2, memory: 256, output: 1 };

export const limits = z
  .strictObject({
    time: z.number().positive().max(600),
    wall: z.number().positive().max(2400),
    memory: z.number().positive().max(65536),
    output: z.number().positive().max(64),
  })
  .partial();

export const allow = list(z.enum(PERMISSIONS));

export const env = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, 'may hold only letters, digits and "_"'),
  z.string().regex(/^[^\0]*$/, 'cannot hold a NUL'),
);

export const runBase = { ...itemBase, limits: limits.optional(), allow: allow.optional() };
