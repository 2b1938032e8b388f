/** llama.cpp's encodings of a tensor. A quantized one is blocks of 32 weights, each with a 16-bit scale. */

export interface Encoding {
  /** Its number in a GGUF file. */
  type: number;
  bytesFor(weights: number): number;
  encode(weights: Float32Array): Buffer;
}

const BLOCK = 32;

export const F32: Encoding = {
  type: 0,
  bytesFor: (weights) => 4 * weights,
  encode: (weights) => Buffer.from(weights.buffer, weights.byteOffset, weights.byteLength),
};

/** Four bits a weight. Of llama.cpp's encodings, this one reads a prompt fastest on a CPU. */
export const Q4_0 = inBlocks(2, BLOCK / 2, (weights, start, out, at) => {
  const scale = extreme(weights, start) / -8;
  const inverse = scale === 0 ? 0 : 1 / scale;
  for (let index = 0; index < BLOCK / 2; index++) {
    const low = ((weights[start + index] as number) * inverse + 8.5) | 0;
    const high = ((weights[start + BLOCK / 2 + index] as number) * inverse + 8.5) | 0;
    out[at + index] = (low - (low >> 4)) | ((high - (high >> 4)) << 4);
  }
  return scale;
});

export const Q8_0 = inBlocks(8, BLOCK, (weights, start, out, at) => {
  const scale = Math.abs(extreme(weights, start)) / 127;
  const inverse = scale === 0 ? 0 : 1 / scale;
  for (let index = 0; index < BLOCK; index++)
    out[at + index] = Math.round((weights[start + index] as number) * inverse);
  return scale;
});

/** `fill` writes one block's weights, and returns its scale. */
function inBlocks(
  type: number,
  bytes: number,
  fill: (weights: Float32Array, start: number, out: Buffer, at: number) => number,
): Encoding {
  const bytesFor = (weights: number) => (weights / BLOCK) * (2 + bytes);
  return {
    type,
    bytesFor,
    encode(weights) {
      const out = Buffer.alloc(bytesFor(weights.length));
      for (let start = 0, at = 0; start < weights.length; start += BLOCK, at += 2 + bytes) {
        out.writeUInt16LE(halfFloat(fill(weights, start, out, at + 2)), at);
      }
      return out;
    },
  };
}

/** The block's weight that lies farthest from 0. */
function extreme(weights: Float32Array, start: number): number {
  let found = 0;
  for (let index = start; index < start + BLOCK; index++) {
    if (Math.abs(weights[index] as number) > Math.abs(found)) found = weights[index] as number;
  }
  return found;
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** Node 20 has no Float16Array. The product moves the exponent from a bias of 127 to one of 15. */
function halfFloat(value: number): number {
  float[0] = Math.abs(value) * 2 ** -112;
  return (value < 0 ? 0x8000 : 0) | (((floatBits[0] as number) + 0x1000) >>> 13);
}
