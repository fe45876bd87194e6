// Turns the publisher's weights into the GGUF file that llama.cpp reads, at eight bits: half the size, and faster.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import { readJson } from '../../system/files';

/** GGUF's codes for types of metadata and of tensors. */
const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];
const [F32, Q8_0] = [0, 8];
/** Weights that share a scale, and the bytes that tensors are aligned to. */
const BLOCK = 32;

/** From the model's config.json, which its checksummed weights fix. */
const FACTS: [key: string, type: number, value: unknown][] = [
  ['general.architecture', STRING, 'modern-bert'],
  ['modern-bert.block_count', UINT32, 12],
  ['modern-bert.context_length', UINT32, 32_768],
  ['modern-bert.embedding_length', UINT32, 384],
  ['modern-bert.feed_forward_length', UINT32, 1536],
  ['modern-bert.hidden_activation', STRING, 'silu'],
  // The first token's output stands for the text.
  ['modern-bert.pooling_type', UINT32, 2],
  ['modern-bert.attention.causal', BOOL, false],
  ['modern-bert.attention.head_count', UINT32, 12],
  ['modern-bert.attention.layer_norm_epsilon', FLOAT32, 1e-5],
  ['modern-bert.attention.sliding_window', UINT32, 128],
  ['modern-bert.attention.sliding_window_pattern', UINT32, 3],
  ['modern-bert.rope.freq_base', FLOAT32, 150_000],
  ['modern-bert.rope.freq_base_swa', FLOAT32, 160_000],
  ['tokenizer.ggml.model', STRING, 'gpt2'],
  ['tokenizer.ggml.pre', STRING, 'granite-embed-multi-97m'],
  ['tokenizer.ggml.bos_token_id', UINT32, 179_934],
  ['tokenizer.ggml.eos_token_id', UINT32, 179_938],
  ['tokenizer.ggml.add_bos_token', BOOL, true],
  ['tokenizer.ggml.add_eos_token', BOOL, true],
];

const TENSOR_NAMES = Object.entries({
  'embeddings.norm': 'token_embd_norm',
  'embeddings.tok_embeddings': 'token_embd',
  final_norm: 'output_norm',
  layers: 'blk',
  'attn.Wo': 'attn_output',
  'attn.Wqkv': 'attn_qkv',
  'mlp.Wi': 'ffn_up',
  'mlp.Wo': 'ffn_down',
  mlp_norm: 'ffn_norm',
});

interface Tokenizer {
  model: { vocab: Record<string, number>; merges: [string, string][] };
  added_tokens: { id: number; content: string }[];
}
interface Tensor {
  shape: number[];
  data_offsets: [number, number];
}

const uint32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes], Math.ceil(bytes.length / BLOCK) * BLOCK);

function encoded(type: number, value: unknown): Buffer {
  if (type === STRING) return Buffer.concat([uint64(Buffer.byteLength(`${value}`)), Buffer.from(`${value}`)]);
  if (type === FLOAT32) return Buffer.from(Float32Array.of(Number(value)).buffer);
  return type === BOOL ? Buffer.of(Number(value)) : uint32(Number(value));
}

function entry([key, type, value]: (typeof FACTS)[number]): Buffer {
  const body = Array.isArray(value)
    ? [
        uint32(ARRAY),
        uint32(type),
        uint64(value.length),
        Buffer.concat(value.map((each) => encoded(type, each))),
      ]
    : [uint32(type), encoded(type, value)];
  return Buffer.concat([encoded(STRING, key), ...body]);
}

function vocabularyOf({ model, added_tokens }: Tokenizer): typeof FACTS {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const ordinary = tokens.length;
  for (const { id, content } of added_tokens) tokens[id] = content;
  return [
    ['tokenizer.ggml.tokens', STRING, tokens],
    // Ordinary and control tokens.
    ['tokenizer.ggml.token_type', INT32, tokens.map((_, id) => (id < ordinary ? 1 : 3))],
    [
      'tokenizer.ggml.merges',
      STRING,
      usedMerges(
        model.merges.map((pair) => pair.join(' ')),
        tokens.slice(0, ordinary),
      ),
    ],
  ];
}

/**
 * The file lists every way to cut each token in two, but a token only ever forms as it does from its own
 * letters. Leaving the rest out gives the same tokens, and halves the time that the model takes to load.
 */
function usedMerges(merges: string[], tokens: string[]): string[] {
  const ranks = new Map(merges.map((merge, rank) => [merge, rank]));
  const used = new Set<number>();
  for (const token of tokens) {
    const parts = [...token];
    while (parts.length > 1) {
      const pairs = parts.slice(1).map((part, at) => ranks.get(`${parts[at]} ${part}`) ?? merges.length);
      const rank = Math.min(...pairs);
      if (rank === merges.length) break;
      used.add(rank);
      const at = pairs.indexOf(rank);
      parts.splice(at, 2, `${parts[at]}${parts[at + 1]}`);
    }
  }
  return merges.filter((_, rank) => used.has(rank));
}

/** A bfloat16 is the upper half of a float. */
function floatsOf(bytes: Buffer): Float32Array {
  const bits = new Uint32Array(bytes.length / 2);
  for (let at = 0; at < bits.length; at++) bits[at] = bytes.readUInt16LE(2 * at) << 16;
  return new Float32Array(bits.buffer);
}

function eightBits(bytes: Buffer): Buffer {
  const blocks = bytes.length / 2 / BLOCK;
  const packed = new DataView(new ArrayBuffer(blocks * (2 + BLOCK)));
  const weights = floatsOf(bytes);
  for (let block = 0; block < blocks; block++) {
    const [from, to] = [block * BLOCK, block * (2 + BLOCK)];
    let scale = Number.MIN_VALUE;
    for (let at = 0; at < BLOCK; at++) scale = Math.max(scale, Math.abs(weights[from + at] as number) / 127);
    packed.setFloat16(to, scale, true);
    for (let at = 0; at < BLOCK; at++)
      packed.setInt8(to + 2 + at, Math.round((weights[from + at] as number) / scale));
  }
  return Buffer.from(packed.buffer);
}

export function repacked(folder: string): Buffer {
  const file = readFileSync(join(folder, 'model.safetensors'));
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__, ...tensors }: Record<string, Tensor> = JSON.parse(file.toString('utf8', 8, start));
  const facts = [...FACTS, ...vocabularyOf(readJson<Tokenizer>(join(folder, 'tokenizer.json')))];
  const head = [
    Buffer.from('GGUF'),
    uint32(3),
    uint64(Object.keys(tensors).length),
    uint64(facts.length),
    ...facts.map(entry),
  ];
  const data: Buffer[] = [];
  for (const [
    given,
    {
      shape,
      data_offsets: [from, to],
    },
  ] of Object.entries(tensors)) {
    const name = TENSOR_NAMES.reduce((each, [theirs, ours]) => each.replace(theirs, ours), given);
    const bytes = file.subarray(start + from, start + to);
    const type = shape.length > 1 ? Q8_0 : F32;
    const offset = sumBy(data, ({ length }) => length);
    head.push(
      encoded(STRING, name),
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(type),
      uint64(offset),
    );
    data.push(padded(type === Q8_0 ? eightBits(bytes) : Buffer.from(floatsOf(bytes).buffer)));
  }
  return Buffer.concat([padded(Buffer.concat(head)), ...data]);
}
