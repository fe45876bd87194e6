import type { Message, ModelChoice } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import type { ModelServices } from '../../models/calling/billing';
import { complete } from '../../models/calling/complete';

const EXCERPT = 1000;
const LONGEST_ANSWER = 100;
const MOST_WORDS = 10;
const TIMEOUT_MS = 60_000;
const ASK =
  'Give the conversation above a title of at most six words, in its own language. Write only the title.';

/** A chat that is still named after its first prompt. */
export interface Untitled {
  title: string;
  prompt: string;
}

export async function nameChat(
  services: ModelServices,
  chat: string,
  { title: before, prompt }: Untitled,
  reply: Message,
  model: ModelChoice,
): Promise<void> {
  const answer = await complete(services, {
    chat,
    model,
    messages: [
      { role: 'user', content: prompt.slice(0, EXCERPT) },
      { role: 'assistant', content: reply.content.slice(0, EXCERPT) },
      { role: 'user', content: ASK },
    ],
    maxOutputTokens: 1000,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const title = titleIn(answer);
  // A model that only repeats its reply, or starts to, has not understood.
  const said = reply.content.trim();
  if (title && ![said, said.split(/(?<=[.!?])\s/)[0]].includes(answer.trim()))
    await services.store.edit(chat, [{ type: 'suggest-title', title, before }]);
}

/** Without what models wrap it in. Undefined if the answer is something other than a title. */
export function titleIn(answer: string): string | undefined {
  const line = answer
    .replace(/^.*<\/think>/s, '')
    .trim()
    // Small models first say what they were asked for.
    .replace(/^.*\btitle\b.*:\s*\n/i, '');
  const isProse = line.length > LONGEST_ANSWER || line.split(' ').length > MOST_WORDS;
  if (isProse || /\n|:$|at most six words/.test(line)) return undefined;
  const bare = line
    .replace(/^#+ |\*\*/g, '')
    .replace(/^title: */i, '')
    .replace(/^["“«「'`](.*)["”»」'`]$/, '$1')
    .replace(/[.。]$/, '');
  return bare.trim() ? titleFrom(bare) : undefined;
}
