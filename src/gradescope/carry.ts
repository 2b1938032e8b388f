/**
 * Hands visible items' verdicts on to the student's next submission, through `extra_data`.
 * Students may be able to read that, and a judgment holds words meant for staff. So each is sealed with its own key,
 * which hashes the whole prompt, and only a hash of the key is written.
 */

import { createCipheriv, createDecipheriv, createHmac } from 'node:crypto';
import * as z from 'zod';
import type { Finding } from '../core/finding.js';
import { Judgment } from '../core/finding.js';
import { sha256 } from '../core/hash.js';
import type { Memory } from '../judge/judge.js';

const Carry = z.object({
  version: z.literal(1),
  findings: z.array(z.object({ id: z.string(), key: z.string(), sealed: z.string() })),
});
export type Carry = z.infer<typeof Carry>;

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** Until an item is graded anew, its earlier verdict travels on: a broken upload in between is no way to a reroll. */
export function carryOf(visible: readonly Finding[], carries: readonly unknown[]): Carry {
  const earlier = entriesIn(carries);
  const findings = visible.flatMap((finding) => {
    const { id, key } = finding;
    const judgment = finding.state === 'graded' ? finding.judgment : undefined;
    return judgment
      ? { id, key: sha256(key), sealed: seal(judgment, key) }
      : (earlier.find((entry) => entry.id === id) ?? []);
  });
  return { version: 1, findings };
}

export function carriedMemory(carries: readonly unknown[]): Memory {
  const entries = entriesIn(carries);
  return {
    async recall(key) {
      const sealed = entries.find((entry) => entry.key === sha256(key))?.sealed;
      const judgment = sealed ? unseal(sealed, key) : undefined;
      return judgment && { judgment, exchanges: [] };
    },
    async keep() {},
  };
}

const entriesIn = (carries: readonly unknown[]) =>
  carries.flatMap((carry) => Carry.safeParse(carry).data?.findings ?? []);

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
