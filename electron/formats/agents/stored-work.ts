// Turns what a reader reported into what a chat stores: redacted first, and only then cut to size.

import { calcPrice } from '@pydantic/genai-prices';
import { attempt, pickBy, sumBy } from 'es-toolkit';
import { asRecord, asText } from '#shared/base/json';
import { plural } from '#shared/base/text';
import type { Keep } from '#shared/chat/actions';
import type { Action, Message } from '#shared/chat/schema';
import { costOf } from '#shared/models/model';
import { hashOf } from '../../system/hash';
import { likeItsFamily } from '../../system/prices';
import { REDACTED, redact, secretRanges } from '../../system/redaction/redact';
import type { Parts, Session } from './session';
import { type Deed, deedsOf } from './tool-kinds';
import type { Deeds, Tokens, ToolCall } from './work';

const COMMAND_LENGTH = 2000;
const TARGET_LENGTH = 300;
/** How a command began and how it ended tell the most. */
const OUTPUT_HEAD = 400;
const OUTPUT_TAIL = 800;
const DIFF_LENGTH = 12_000;
/** A secret that begins in what is kept ends within this much more. */
const SECRET_LENGTH = 4000;
/** A few lines out of such a file give no clue that they are secret. */
const SECRET_FILE =
  /(?:^|[\\/\s"'=<:])(?:\.(?:env(?!\.(?:example|sample|template))(?:\.[\w.-]+|rc)?|netrc|pgpass|npmrc|pypirc|git-credentials|dev\.vars)|id_(?:rsa|ecdsa|ed25519)|credentials(?:\.json)?|secrets?\.(?:ya?ml|json|toml)|(?!process\.env|import\.meta\.env)[\w.*-]*\.(?:env|tfvars|pem|key|p12))(?=$|[\s"';|)&*>])/;
/** What these give is other chats' words, and a copy would outlast their being made private or erased. */
const OWN_TOOL = /backscroll|(?:search_history|read_chat|read_working_context)$|^recall$/i;
const OWN_COMMAND = /(?:^|[;&|(\n])\s*(?:npx )?["']?(?:[^\s;&|(]*[\\/])?backscroll["']?\s/;
const COLOURS = new RegExp(`${'\x1b'}\\[[\\d;?]*[A-Za-z]`, 'g');

/** How much is stored of one session's work. */
export interface Keeping {
  keep?: Keep;
  /** Actions that were stored at this level before, by id, which saves redacting them again. */
  known?: Map<string, Action>;
}

/** Gives each message its actions, and the tokens that it used. */
export async function addWork(partsOf: Parts, { cwd, price }: Session, keeping: Keeping): Promise<void> {
  // A subagent's transcript may open with a copy of its parent's.
  const seen = new Set<string | undefined>();
  const isNew = (id?: string): boolean => !id || seen.size < seen.add(id).size;
  for (const [message, parts] of partsOf) {
    const actions: Action[] = [];
    const used: Tokens[] = [];
    const add = async ({ calls = [], tokens = [] }: Deeds, at: number, isDelegated?: true): Promise<void> => {
      used.push(...tokens.filter(({ response }) => isNew(response && `response ${response}`)));
      const own = calls.filter(({ id }) => isNew(id));
      for (const call of own) {
        for (const action of await actionsOf(call, { at, place: actions.length, cwd }, keeping))
          actions.push(isDelegated ? { ...action, delegated: true } : action);
        for (const deeds of call.delegated ?? []) await add(deeds, at, true);
      }
    };
    for (const { deeds, at } of parts) await add(deeds, at);
    Object.assign(message, { actions, usage: usageOf(used, price) });
  }
}

/** `place` tells the call from the others of its message, where it has no id. */
async function actionsOf(
  call: ToolCall,
  { at, place, cwd }: { at: number; place: number; cwd?: string },
  { keep, known }: Keeping,
): Promise<Action[]> {
  const actions: Action[] = [];
  const { result } = call;
  const deeds = deedsOf(call);
  const status = !result ? 'unfinished' : result.failed || result.exit ? 'failed' : undefined;
  const output = keep === 'details' ? outputOf(call, deeds) : undefined;
  for (const [number, deed] of deeds.entries()) {
    const id = hashOf(call.id ?? `#${place}`, String(number)).slice(0, 10);
    const stored = call.id ? known?.get(id) : undefined;
    if (stored && stored.status === status) {
      actions.push({ ...stored, at });
      continue;
    }
    const { kind, diff } = deed;
    const length = kind === 'run' ? COMMAND_LENGTH : TARGET_LENGTH;
    const target = await withoutSecrets(relativeTo(cwd, deed).slice(0, length + SECRET_LENGTH));
    const isLast = number === deeds.length - 1;
    const action = {
      id,
      at,
      kind,
      target: await clipped(target, length, 0),
      status,
      exit: result?.exit || undefined,
      added: diff?.match(/^\+/gm)?.length,
      removed: diff?.match(/^-/gm)?.length,
      ...(keep === 'details' && (await detailsOf(deed, isLast ? output : '', status === 'failed'))),
    };
    actions.push(pickBy(action, (value) => value !== undefined) as Action);
  }
  return actions;
}

/** On Windows, one session may write a path with either slash, and its drive in either case. */
const spelling = (path: string): string =>
  path.replaceAll('\\', '/').replace(/^\w:/, (drive) => drive.toUpperCase());

function relativeTo(cwd: string | undefined, { kind, target }: Deed): string {
  const isInside =
    cwd && spelling(target).startsWith(spelling(cwd)) && /^[\\/]./.test(target.slice(cwd.length));
  return isInside && kind !== 'run' ? target.slice(cwd.length + 1) : target;
}

/** One output may answer several commands, and a search's target is not the file that it looked in. */
function outputOf({ name, input, result }: ToolCall, deeds: Deed[]): string | undefined {
  const given = (kind: Deed['kind']): boolean => deeds.some((each) => each.kind === kind);
  const { server_name, server } = asRecord(input);
  const isQuotation =
    [name, server_name, server].some((each) => OWN_TOOL.test(asText(each) ?? '')) ||
    (given('run') && deeds.some(({ target }) => OWN_COMMAND.test(target)));
  if (isQuotation || !result?.output) return undefined;
  const named = given('search')
    ? [asText(input) ?? JSON.stringify(input)]
    : deeds.map(({ target }) => target);
  return named.some((each) => SECRET_FILE.test(each)) ? REDACTED : result.output;
}

async function detailsOf(
  { kind, target, diff }: Deed,
  output: string | undefined,
  hasFailed: boolean,
): Promise<Pick<Action, 'diff' | 'output'>> {
  // What a file held is in the file, and that an edit went well is said by its line.
  const isTelling = hasFailed || !['read', 'edit', 'write', 'delete'].includes(kind);
  const text = isTelling && output?.replace(COLOURS, '').trimEnd();
  return {
    diff: diff ? (SECRET_FILE.test(target) ? REDACTED : await storedDiff(diff)) : undefined,
    output: text ? await clipped(await withoutSecrets(text), OUTPUT_HEAD, OUTPUT_TAIL) : undefined,
  };
}

/** A cut may leave what looks like a secret, and sync would stop at that. */
async function clipped(text: string, head: number, tail: number): Promise<string> {
  if (text.length <= head + tail) return text;
  return redact((text.slice(0, head) + (tail ? `\n…\n${text.slice(-tail)}` : ' …')).toWellFormed());
}

/** Keeps the text's lines. Arguments and output are often JSON, whose escapes would hide where a secret begins. */
async function withoutSecrets(text: string): Promise<string> {
  const blanked = async (shown: string, seen: string): Promise<string> => {
    let result = '';
    let from = 0;
    for (const [start, end] of await secretRanges(seen)) {
      result += shown.slice(from, start) + shown.slice(start, end).replace(/[^\n]+/g, REDACTED);
      from = end;
    }
    return result + shown.slice(from);
  };
  const plain = await blanked(text, text);
  const unescaped = plain
    .replace(/\\[nrt]/g, ' \n')
    .replace(/\\"(?=[\s:,}\]]|$)/g, '" ')
    .replaceAll('\\"', ' "');
  return unescaped === plain ? plain : blanked(plain, unescaped);
}

/** The sign before each line would hide a secret that is known by how its line begins. */
async function storedDiff(diff: string): Promise<string> {
  const lines = diff.slice(0, DIFF_LENGTH + SECRET_LENGTH).split('\n');
  const text = await withoutSecrets(lines.map((line) => line.slice(1)).join('\n'));
  const signed = text.split('\n').map((line, at) => (lines[at]?.[0] ?? '') + line);
  if (diff.length <= DIFF_LENGTH) return signed.join('\n');
  const kept = diff.slice(0, DIFF_LENGTH).split('\n').length - 1;
  return [...signed.slice(0, kept), `\\ ${plural(diff.split('\n').length - kept, 'more line')}`].join('\n');
}

/** A model with no relative in the price catalogue may be the user's own, and adds nothing to the cost. */
function usageOf(all: Tokens[], price: Session['price']): Message['usage'] {
  const total = (count: (tokens: Tokens) => number | undefined): number =>
    sumBy(all, (tokens) => count(tokens) ?? 0);
  const costs = all.map((tokens) => tokens.cost ?? price?.(tokens) ?? listPrice(tokens));
  const cost = sumBy(all, (tokens, at) => costs[at] ?? estimatedPrice(tokens) ?? 0);
  const usage = {
    input: total(({ input }) => input),
    output: total(({ output }) => output),
    cached: total(({ cached }) => cached),
    cost: Number(cost.toFixed(6)),
    estimated: cost > 0 && costs.includes(undefined),
  };
  return all.length > 0 ? pickBy(usage, Boolean) : undefined;
}

const estimatedPrice = ({ model, cacheWritten, ...counts }: Tokens): number | undefined =>
  model ? costOf(likeItsFamily(model), { ...counts, written: cacheWritten }) : undefined;

function listPrice({ model, input, output, cached, cacheWritten }: Tokens): number | undefined {
  const usage = {
    input_tokens: input ?? 0,
    output_tokens: output ?? 0,
    cache_read_tokens: cached ?? 0,
    cache_write_tokens: cacheWritten ?? 0,
  };
  // It throws at counts that do not add up.
  return model ? attempt(() => calcPrice(usage, model))[1]?.total_price : undefined;
}
