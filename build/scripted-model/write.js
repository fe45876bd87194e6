// `node write.js FOLDER` writes scripted.gguf, Ollama's Modelfile for it, and scripted-tools.gguf, which takes tools.
// The weights are set by hand, so that a real engine recites a known reply.
// It reads about one token for each byte.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flag, float, ggufFile, integer, list, signed, text } from './gguf.js';

const START = '<|im_start|>';
const END = '<|im_end|>';
const USUAL_REPLY = ['Scripted', ' greetings', ' to', ' you.', END];

/** A cue anywhere in the chat chooses its reply; of two, the later in this list. No piece may be in two replies. */
const CUED_REPLIES = Object.entries({
  '#think': ['<think>', 'Weighing', ' it up.', '</think>', 'It is', ' four.', END],
  '#long': [' and', ' on', ' and'],
  '#note': [
    '<tool_call>',
    '\n{"name": "',
    'remember',
    '", "arguments": ',
    '{"fact": "',
    'Quinces like a wall',
    '"}',
  ],
  '<tool_response>': ['That', ' is done.', END],
});

const WIDTH = 128;
// What the dimensions of a token's vector stand for. Each scripted piece has one, and so has each cue once seen.
const CONSTANT = 0;
const UNSCRIPTED = 1;
const FIRST_PIECE = 2;
const FIRST_CUE_SEEN = 100;
/** Positions rotate the last dimension least, so attention that uses it is the same at any distance. */
const STEADY = WIDTH - 1;

const pieces = [...new Set([...USUAL_REPLY, ...CUED_REPLIES.flat(2)])];
const bytes = Array.from(
  { length: 256 },
  (_, byte) => `<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`,
);
const tokens = ['<unk>', '<s>', START, ' ', ...bytes, ...pieces];

/** @param {string} token */
const dimensionOf = (token) => (pieces.includes(token) ? FIRST_PIECE + pieces.indexOf(token) : UNSCRIPTED);

/** @param {string} token */
function typeOf(token) {
  const types = { normal: 1, unknown: 2, control: 3, unsplittable: 4, byte: 6 };
  if (token === '<unk>') return types.unknown;
  if (['<s>', START, END].includes(token)) return types.control;
  if (bytes.includes(token)) return types.byte;
  // The engine writes the frame of a call itself, and the script goes on only from its own pieces.
  return /^[<#]|"(name|arguments)"/.test(token) ? types.unsplittable : types.normal;
}

/** @param {number} rows */
function matrix(rows = WIDTH) {
  const data = new Float32Array(rows * WIDTH);
  /** @type {(row: number, column: number, weight: number) => void} */
  const set = (row, column, weight) => data.set([weight], row * WIDTH + column);
  return { shape: [WIDTH, rows], data, set };
}

function weights() {
  const [embedding, next] = [matrix(tokens.length), matrix(tokens.length)];
  const [query, key, value, attended] = [matrix(), matrix(), matrix(), matrix()];
  for (const [row, token] of tokens.entries()) {
    embedding.set(row, CONSTANT, 1);
    embedding.set(row, dimensionOf(token), 1);
  }

  /** Makes each piece lead to the one after it, and returns the row of the first. @param {string[]} reply */
  function chain([first = '', ...rest]) {
    let previous = first;
    for (const piece of rest) {
      next.set(tokens.indexOf(piece), dimensionOf(previous), 24);
      previous = piece;
    }
    return tokens.indexOf(first);
  }
  next.set(chain(USUAL_REPLY), UNSCRIPTED, 8);

  // The one attention head looks for cues. Finding one tips the first token from the usual reply to the cue's.
  query.set(STEADY, CONSTANT, 2);
  for (const [rank, [cue, reply]] of CUED_REPLIES.entries()) {
    const seen = FIRST_CUE_SEEN + rank;
    key.set(STEADY, dimensionOf(cue), 2 * (rank + 1));
    value.set(seen, dimensionOf(cue), 1 / 8);
    attended.set(seen, seen, 1);
    const opening = chain(reply);
    next.set(opening, UNSCRIPTED, 4);
    next.set(opening, seen, 8);
  }

  const unscaled = { shape: [WIDTH], data: new Float32Array(WIDTH).fill(1) };
  return {
    'token_embd.weight': embedding,
    'blk.0.attn_norm.weight': unscaled,
    'blk.0.attn_q.weight': query,
    'blk.0.attn_k.weight': key,
    'blk.0.attn_v.weight': value,
    'blk.0.attn_output.weight': attended,
    'blk.0.ffn_norm.weight': unscaled,
    'blk.0.ffn_gate.weight': matrix(),
    'blk.0.ffn_up.weight': matrix(),
    'blk.0.ffn_down.weight': matrix(),
    'output_norm.weight': unscaled,
    'output.weight': next,
  };
}

// Each engine learns from its template that the model reasons, and between which tags.
const JINJA = `{% for message in messages %}${START}{{ message.role }}
{% if message.reasoning_content %}<think>{{ message.reasoning_content }}</think>{% endif %}{{ message.content }}${END}
{% endfor %}{% if add_generation_prompt %}{{ '${START}assistant\\n' }}{% endif %}`;
const JINJA_WITH_TOOLS = `{% if tools %}${START}system
{% for tool in tools %}{{ tool | tojson }}{% endfor %}${END}
{% endif %}{% for message in messages %}${START}{{ message.role }}
{% if message.role == 'tool' %}<tool_response>{{ message.content }}</tool_response>{% elif message.content %}{{ message.content }}{% endif %}{% if message.tool_calls %}{% for call in message.tool_calls %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}{% endif %}${END}
{% endfor %}{% if add_generation_prompt %}{{ '${START}assistant\\n' }}{% endif %}`;
const MODELFILE = `FROM ./scripted.gguf
PARAMETER num_thread 1
TEMPLATE """{{ range .Messages }}${START}{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}${END}
{{ end }}${START}assistant
"""
`;

const metadata = {
  'general.architecture': text('llama'),
  'general.name': text('scripted'),
  'general.file_type': integer(0),
  'llama.block_count': integer(1),
  'llama.context_length': integer(2048),
  'llama.vocab_size': integer(tokens.length),
  'llama.embedding_length': integer(WIDTH),
  'llama.feed_forward_length': integer(WIDTH),
  'llama.attention.head_count': integer(1),
  'llama.attention.head_count_kv': integer(1),
  'llama.attention.layer_norm_rms_epsilon': float(1e-6),
  'llama.rope.dimension_count': integer(WIDTH),
  'llama.rope.freq_base': float(1e12),
  'tokenizer.chat_template': text(JINJA),
  'tokenizer.ggml.model': text('llama'),
  'tokenizer.ggml.tokens': list(
    tokens.map((token) => text(token.includes('"') ? token : token.replaceAll(' ', '▁'))),
  ),
  'tokenizer.ggml.token_type': list(tokens.map((token) => signed(typeOf(token)))),
  'tokenizer.ggml.scores': list(tokens.map(() => float(0))),
  'tokenizer.ggml.unknown_token_id': integer(tokens.indexOf('<unk>')),
  'tokenizer.ggml.bos_token_id': integer(tokens.indexOf('<s>')),
  'tokenizer.ggml.eos_token_id': integer(tokens.indexOf(END)),
  'tokenizer.ggml.add_bos_token': flag(false),
  'tokenizer.ggml.add_space_prefix': flag(false),
};

const [folder = '.'] = process.argv.slice(2);
writeFileSync(join(folder, 'scripted.gguf'), ggufFile(metadata, weights()));
const withTools = {
  'tokenizer.chat_template': text(JINJA_WITH_TOOLS),
  'llama.context_length': integer(8192),
};
writeFileSync(join(folder, 'scripted-tools.gguf'), ggufFile({ ...metadata, ...withTools }, weights()));
writeFileSync(join(folder, 'Modelfile'), MODELFILE);
