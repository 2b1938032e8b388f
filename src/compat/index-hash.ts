/** Verdicts that release 0.1 stored have a hash of its passages in their keys, so an index keeps what that hash took in. */
import * as z from 'zod';
import { hashOf } from '../core/hash.js';

/** For each source, each passage's id, heading, page and topics. */
export const FormerPassages = z.array(
  z.array(z.tuple([z.string(), z.string(), z.union([z.number(), z.string(), z.null()]), z.string()])),
);
export type FormerPassages = z.infer<typeof FormerPassages>;

export const formerHashOf = ({ embedder, former }: { embedder: string; former: FormerPassages }): string =>
  hashOf([embedder, former.flat()]);
