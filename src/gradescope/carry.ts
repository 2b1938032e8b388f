/**
 * Hands verdicts on to the student's next submission and to a regrade of the export, through `extra_data`.
 * Students may be able to read that, and a judgment holds words meant for staff. So each is sealed with its own key,
 * which hashes the whole prompt, and only a hash of the key is written.
 */

import { createCipheriv, createDecipheriv, createHmac } from 'node:crypto';
import * as z from 'zod';
import type { Finding } from '../core/finding.js';
import { Judgment } from '../core/finding.js';
import { sha256 } from '../core/hash.js';
import type { AnswerStore } from '../judge/judge.js';

export const SealedVerdict = z.object({ id: z.coerce.string(), key: z.string(), sealed: z.string() });
export type SealedVerdict = z.infer<typeof SealedVerdict>;

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** Until an item is graded anew, its earlier verdict travels on: a broken upload in between is no way to a reroll. */
export function carryOf(
  id: string,
  finding: Finding | undefined,
  earlier: readonly SealedVerdict[],
): SealedVerdict | undefined {
  return finding?.state === 'graded' && finding.judgment && finding.key
    ? { id, key: sha256(finding.key), sealed: seal(finding.judgment, finding.key) }
    : earlier.find((entry) => entry.id === id);
}

export function carriedStore(entries: readonly SealedVerdict[]): AnswerStore {
  return {
    async recall(key) {
      const sealed = entries.find((entry) => entry.key === sha256(key))?.sealed;
      const judgment = sealed ? unseal(sealed, key) : undefined;
      return judgment && { judgment, exchanges: [] };
    },
    async keep() {},
  };
}

function seal(judgment: Judgment, key: string): string {
  const plain = JSON.stringify(Judgment.parse(judgment));
  // Made from the content, so that the same work gives the same results.json.
  const nonce = createHmac('sha256', key).update(plain).digest().subarray(0, NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'hex'), nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

function unseal(sealed: string, key: string): Judgment | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const plain = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    return Judgment.parse(JSON.parse(plain.toString()));
  } catch {
    return undefined;
  }
}
