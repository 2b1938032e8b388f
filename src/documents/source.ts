import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decodeText } from './decode.js';

/** A source as a compiler can read it. One saved in a single-byte encoding keeps its bytes, which its strings print. */
export function cleanSource(bytes: Buffer): Buffer {
  if (isUtf8(bytes) || getBOMEncoding(bytes)) return Buffer.from(decodeText(bytes));
  return Buffer.from(bytes.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1');
}
