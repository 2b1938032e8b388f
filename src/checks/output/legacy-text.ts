import { isUtf8 } from 'node:buffer';
import { blankComments } from '../../core/c-text.js';
import { type Files, isCFile } from '../../core/files.js';
import { decodeText } from '../../documents/decode.js';

/** A character in UTF-8, or else one byte outside ASCII. */
const CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/**
 * How a source was saved must not change a grade, so an "ñ" that it holds is the same in Latin-1 as in UTF-8. Other
 * bytes stay as they are, since writing the right encoding may be the task.
 */
export function withSourceLettersInUtf8(bytes: Buffer, sources: Files<Buffer>): Buffer {
  if (isUtf8(bytes)) return bytes;
  const code = [...sources]
    .map(([path, content]) => (isCFile(path) ? blankComments(decodeText(content)) : ''))
    .join('');
  const letters = Array.from({ length: 128 }, (_, index) => Buffer.of(128 + index))
    .map((byte) => ({ byte: byte.toString('latin1'), letter: decodeText(byte) }))
    .filter(({ letter }) => code.includes(letter));
  const inUtf8 = new Map(letters.map(({ byte, letter }) => [byte, Buffer.from(letter).toString('latin1')]));
  return Buffer.from(
    bytes.toString('latin1').replace(CHARACTER, (found) => inUtf8.get(found) ?? found),
    'latin1',
  );
}
