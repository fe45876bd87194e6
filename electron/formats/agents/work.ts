// How any agent's reader reports what the agent did. It passes on each tool's name and arguments as it finds
// them: `tool-kinds.ts` works out what they mean, and `sessionChat` redacts, clips and stores them.

import { mapValues, sum } from 'es-toolkit';
import { asText } from '#shared/base/json';
import type { Keep } from '#shared/chat/actions';

/** Room for what is stored, and for the whole of a secret that reaches into that. */
const OUTPUT_MARGIN = 5000;

export interface ToolResult {
  output?: string;
  failed?: boolean;
  /** A command's exit code. Any but 0 is a failure. */
  exit?: number;
  /** The change to the file as a unified diff, where the agent gives one. Otherwise the arguments tell. */
  diff?: string;
}

export interface ToolCall {
  id?: string;
  name: string;
  /** An object, its JSON text, or the plain text that some tools take. */
  input: unknown;
  result?: ToolResult;
  /** The id of the session of a subagent that it started, and what was done there once that has been read. */
  subagent?: string;
  delegated?: Deeds[];
}

/** What one call to the model used. */
export interface Tokens {
  /** All that was sent, including what was read from a cache or written to one. */
  input?: number;
  /** Including reasoning. */
  output?: number;
  cached?: number;
  cacheWritten?: number;
  /** In US dollars, where the agent says. Otherwise it is worked out from the model. */
  cost?: number;
  model?: string;
  response?: string;
}

/** What an agent did after a prompt or a stretch of its reply, up to the next. */
export interface Deeds {
  calls?: ToolCall[];
  tokens?: Tokens[];
}

/**
 * Report things in the order in which they happened, each after the words that came before it. Each method
 * returns whether it mattered, for `SessionLog.add`. At the level `words` nothing does, and nothing is held.
 */
export class Work {
  private readonly calls = new Map<string | undefined, ToolCall>();
  private readonly tokens = new Map<string | undefined, Tokens>();
  private readonly uses = new Map<string, number>();

  /**
   * `latest` gives what was last said, by either side: usually `() => said.at(-1)`. In a log that `reportsOnce`,
   * an id that comes again is another call's, since some models number their calls afresh in each reply.
   */
  constructor(
    private readonly keep: Keep | undefined,
    private readonly latest: () => Deeds | undefined,
    private readonly reportsOnce = false,
  ) {}

  get isKept(): boolean {
    return this.keep === 'actions' || this.keep === 'details';
  }

  /** Without a result, it counts as unfinished. A call that is reported again under its id stays one call. */
  call({ id, name, input, result }: ToolCall): boolean {
    const place = this.place();
    if (!place) return false;
    const known = id && !this.reportsOnce ? this.calls.get(id) : undefined;
    const call = known ?? { id: id && this.numbered(id), name, input };
    if (!known) {
      place.calls ??= [];
      place.calls.push(call);
    }
    this.calls.set(id, Object.assign(call, { name, input }));
    if (result) this.result(id, result);
    return true;
  }

  /** Without an id, it answers the last call that had none. */
  result(id: string | undefined, { output, ...rest }: ToolResult): boolean {
    const call = this.calls.get(id);
    if (call) call.result = { ...rest, output: this.keep === 'details' ? endsOf(output) : undefined };
    return call !== undefined;
  }

  /** Names the session in which a subagent carried out a call. */
  delegated(id: string | undefined, subagent: string): boolean {
    const call = this.calls.get(id);
    if (call) call.subagent = subagent;
    return call !== undefined;
  }

  /** Takes unchecked values. Where a response's count is repeated or grows, give its id: the last counts. */
  used(
    { model, ...counts }: Partial<Record<Exclude<keyof Tokens, 'response'>, unknown>>,
    response?: string,
  ): boolean {
    const place = this.place();
    const tokens: Tokens = { ...mapValues(counts, asCount), model: asText(model) };
    if (!place || !(tokens.input || tokens.output || tokens.cost)) return false;
    const known = response && this.tokens.get(response);
    if (known) Object.assign(known, tokens);
    else {
      place.tokens ??= [];
      place.tokens.push(Object.assign(tokens, { response }));
      this.tokens.set(response, tokens);
    }
    return true;
  }

  private numbered(id: string): string {
    const before = this.uses.get(id) ?? 0;
    this.uses.set(id, before + 1);
    return before > 0 ? `${id} ${before}` : id;
  }

  private place(): Deeds | undefined {
    return this.isKept ? this.latest() : undefined;
  }
}

/** A count of tokens or an exit code, as a transcript has it. */
export const asCount = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) ? value : undefined;

export const sumOf = (...counts: unknown[]): number => sum(counts.map((each) => asCount(each) ?? 0));

function endsOf(output = ''): string {
  if (output.length <= 2 * OUTPUT_MARGIN) return output;
  // A slice would keep the whole of the text in memory.
  return structuredClone(`${output.slice(0, OUTPUT_MARGIN)}\n${output.slice(-OUTPUT_MARGIN)}`);
}
