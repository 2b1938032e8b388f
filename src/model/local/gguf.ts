/** The header of a GGUF file, version 3: the model's settings, and where each tensor lies. */
import type { Encoding } from './quantize.js';

export interface Value {
  type: number;
  bytes: Buffer;
}

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

export const count = (value: number): Value => ({ type: 4, bytes: u32(value) });
export const integer = (value: number): Value => ({ type: 5, bytes: Buffer.from(Int32Array.of(value).buffer) });
export const real = (value: number): Value => ({ type: 6, bytes: Buffer.from(Float32Array.of(value).buffer) });
export const flag = (value: boolean): Value => ({ type: 7, bytes: Buffer.of(Number(value)) });
export const string = (value: string): Value => ({ type: 8, bytes: text(value) });
export const array = (values: readonly Value[]): Value => ({
  type: 9,
  bytes: Buffer.concat([u32(values[0]?.type ?? 0), u64(values.length), ...values.map(({ bytes }) => bytes)]),
});

export interface Tensor {
  name: string;
  /** Rows first. */
  shape: readonly number[];
  encoding: Encoding;
}

const aligned = (size: number) => Math.ceil(size / 32) * 32;

/** Each tensor comes back with the `position` in the file at which its data belongs. */
export function layOut<Each extends Tensor>(settings: Record<string, Value>, tensors: readonly Each[]) {
  let end = 0;
  const placed = tensors.map((tensor) => {
    const offset = end;
    end += aligned(tensor.encoding.bytesFor(tensor.shape.reduce((product, size) => product * size)));
    return { tensor, offset };
  });
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(Object.keys(settings).length),
    ...Object.entries(settings).flatMap(([key, { type, bytes }]) => [text(key), u32(type), bytes]),
    ...placed.flatMap(({ tensor: { name, shape, encoding }, offset }) => [
      text(name),
      u32(shape.length),
      ...shape.toReversed().map(u64),
      u32(encoding.type),
      u64(offset),
    ]),
  ]);
  const start = aligned(header.length);
  return { header, tensors: placed.map(({ tensor, offset }) => ({ ...tensor, position: start + offset })) };
}
