import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Text as editors save it, with `\n` for every kind of line end. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252').replace(/\r\n?/g, '\n');
}

/** For files that may be data: a text file loses its editor's marks, and anything else is left alone. */
export function withoutEditorMarks(bytes: Buffer): Buffer {
  const isText = getBOMEncoding(bytes) !== null || (isUtf8(bytes) && !bytes.includes(0));
  return isText ? Buffer.from(decodeText(bytes)) : bytes;
}
