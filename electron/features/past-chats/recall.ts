// The passages of past chats that answer a question, for a model to read. No provider is called.

import { capitalize, uniq, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import type { Recalled } from '#shared/chat/excerpts';
import { estimateTokens } from '#shared/context/tokens';
import type { ChatFilter, Range } from '#shared/search';
import type { FoundMessage } from '../../search/best-messages';
import { bestMessages } from '../../search/best-messages';
import { bestOffset, excerptOf } from '../../search/snippet';
import { parseMoment } from '../../store/index/filter';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { projectWithin, visibilityOf, withoutSecrets } from '../../store/privacy/visibility';
import { meaningCaveat, meaningFor } from '../meaning/with-meaning';
import { shortLine } from './bounded';
import { searchInput, seenTitle } from './search-history';

const DEFAULT_BUDGET = 3000;
/** In tokens: the most of one message, unless the budget is large, and the least that is worth giving. */
const LONGEST = 350;
const SHORTEST = 30;
/** Tokens for a passage's ids and date. */
const FRAME = 25;

export const recallInput = z.strictObject({
  question: z
    .string()
    .describe('A whole question, in any language. It may name a time, such as "last spring".'),
  budget: z
    .int()
    .min(1)
    .max(100_000)
    .optional()
    .describe(`The most tokens to return. ${DEFAULT_BUDGET} unless given.`),
  ...searchInput.pick({ agent: true, project: true, since: true }).shape,
});

export interface RecallRequest extends ChatFilter {
  question: string;
  /** In tokens. */
  budget?: number;
  limit?: number;
  /** The chat that asks. */
  except?: string;
  /** Starts each text with who said it, so that a suggestion is not taken for a decision. */
  namesSpeaker?: boolean;
  /** Told what the search by meaning may have missed. */
  onCaveat?: (caveat: string) => void;
}

/** The best first, as another agent may see them. */
export async function recall(
  library: Library,
  request: RecallRequest,
  confinedTo?: string,
): Promise<Recalled[]> {
  const { question, agent, tag, since, before, except, onCaveat } = request;
  const project = projectWithin(library, confinedTo, request.project);
  for (;;) {
    const meaning = await meaningFor(library, question);
    const visible = visibilityOf(library).filter();
    const { chats = [], passages = [] } = visible.hidden ?? {};
    const hidden = { chats: except ? [...chats, except] : chats, passages };
    const filter = {
      agent: agent || undefined,
      project,
      tag,
      since: since ? parseMoment(since) : undefined,
      before,
      ...visible,
      hidden,
    };
    const found = bestMessages(library.index, question, filter, meaning.likeness);
    // An editor may have just marked one private, and the watcher takes a moment.
    const paths = uniq(found.map(({ chat }) => chat.id)).flatMap((id) => library.index.pathsOf(id));
    if (await reconcile(library, { only: paths })) continue;
    const rows = await fitted(library, found, request);
    const caveat = onCaveat && (await meaningCaveat(library, meaning));
    if (caveat) onCaveat(await withoutSecrets(caveat));
    return rows;
  }
}

async function fitted(
  library: Library,
  found: FoundMessage[],
  { budget = DEFAULT_BUDGET, limit, namesSpeaker }: RecallRequest,
): Promise<Recalled[]> {
  const titles = new Map<string, string>();
  const rows: Recalled[] = [];
  let room = budget;
  // Forks and copies repeat each other's messages.
  for (const { chat, message, text, marks } of uniqBy(found, (each) => each.text)) {
    const title = titles.get(chat.id) ?? shortLine(await seenTitle(library, chat));
    titles.set(chat.id, title);
    room -= FRAME + estimateTokens(title);
    if (room < SHORTEST || rows.length === limit) break;
    const tokens = Math.min(room, Math.max(LONGEST, budget / 10));
    const part = (namesSpeaker ? `${capitalize(message.role)}: ` : '') + (await partOf(text, marks, tokens));
    room -= estimateTokens(part);
    rows.push({ id: chat.id, message: message.id, title, date: message.time ?? chat.date, text: part });
  }
  return rows;
}

/** The whole is redacted first, as half a secret is not recognised. */
async function partOf(text: string, marks: Range[], tokens: number): Promise<string> {
  const at = bestOffset(text, marks);
  const whole = await withoutSecrets(text);
  // Redaction moves what follows a secret, so the place is found again by its word.
  const word = text.slice(at, marks.find(([start]) => start === at)?.[1] ?? at);
  const place = Math.max(0, whole.lastIndexOf(word, at), whole === text ? at : whole.indexOf(word));
  let part = whole;
  for (let length = whole.length; estimateTokens(part) > tokens; ) {
    length = Math.floor((0.98 * length * tokens) / estimateTokens(part));
    const lead = Math.min(place, Math.max(Math.floor(length / 3), length - (whole.length - place)));
    part = excerptOf(whole, [], place, lead, length - lead).text;
  }
  return part;
}
