// The GGUF file format, version 3: just enough of it to write a small model.

/** @typedef {{ type: number, bytes: Buffer }} Value */
/** @typedef {{ shape: number[], data: Float32Array }} Tensor */

const ALIGNMENT = 32;
const FLOAT_TENSOR = 0;

/** @param {ArrayBufferView} view */
const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
/** @param {number} value */
const long = (value) => bytesOf(BigUint64Array.of(BigInt(value)));

/** @type {(value: number) => Value} */
export const integer = (value) => ({ type: 4, bytes: bytesOf(Uint32Array.of(value)) });
/** @type {(value: number) => Value} */
export const signed = (value) => ({ type: 5, bytes: bytesOf(Int32Array.of(value)) });
/** @type {(value: number) => Value} */
export const float = (value) => ({ type: 6, bytes: bytesOf(Float32Array.of(value)) });
/** @type {(value: boolean) => Value} */
export const flag = (value) => ({ type: 7, bytes: Buffer.of(Number(value)) });
/** @type {(value: string) => Value} */
export const text = (value) => ({
  type: 8,
  bytes: Buffer.concat([long(Buffer.byteLength(value)), Buffer.from(value)]),
});
/** @type {(items: Value[]) => Value} */
export const list = (items) => ({
  type: 9,
  bytes: Buffer.concat([
    integer(items[0]?.type ?? 0).bytes,
    long(items.length),
    ...items.map(({ bytes }) => bytes),
  ]),
});

/**
 * @param {Record<string, Value>} metadata
 * @param {Record<string, Tensor>} tensors each a multiple of 32 bytes long
 * @returns {Buffer}
 */
export function ggufFile(metadata, tensors) {
  const header = [Buffer.from('GGUF'), integer(3).bytes];
  header.push(long(Object.keys(tensors).length), long(Object.keys(metadata).length));
  for (const [key, { type, bytes }] of Object.entries(metadata))
    header.push(text(key).bytes, integer(type).bytes, bytes);

  let offset = 0;
  for (const [name, { shape, data }] of Object.entries(tensors)) {
    header.push(text(name).bytes, integer(shape.length).bytes, ...shape.map(long));
    header.push(integer(FLOAT_TENSOR).bytes, long(offset));
    offset += data.byteLength;
  }
  const head = Buffer.concat(header);
  const padded = Buffer.concat([head], Math.ceil(head.length / ALIGNMENT) * ALIGNMENT);
  return Buffer.concat([padded, ...Object.values(tensors).map(({ data }) => bytesOf(data))]);
}
