import { coded } from '#shared/base/errors';
import type { ChatHead, Message } from '#shared/chat/schema';
import type { ShownMessage } from '#shared/chat-view';
import type { ModelServices } from '../../models/calling/billing';
import { type Summarising, summarise } from '../../models/summaries/summarise';
import { newChat } from '../../store/chats/new-chat';
import { originsOf } from '../../store/index/links';
import { randomId } from '../../system/hash';

const INSTRUCTION =
  'Summarise the conversation for someone who will carry on its work. Use three Markdown sections, "## Decisions", "## Open threads" and "## Action items", each a list. Under one that has nothing, write "None."';

/** Saves what a chat settled and left open as a record of its own, and returns that record's id. */
export async function saveSummary(
  services: ModelServices,
  job: Omit<Summarising, 'instruction' | 'earlier' | 'messages'> & { messages: ShownMessage[] },
  /** Asked once the summary is written, as the chat may have been made private by then. */
  headOf: () => Promise<ChatHead | undefined>,
): Promise<string> {
  if (job.messages.length === 0) throw coded('summaryEmpty');
  const content = await summarise(services, { ...job, instruction: INSTRUCTION });
  const head = await headOf();
  if (!head) throw coded('chatGone');
  const { title, project, private: isPrivate, settings } = head;
  const { provider, model } = job.model;
  const record = newChat(`Summary of ${title}`, { model: job.model, memory: settings?.memory });
  const message: Message = {
    id: randomId(),
    parent: null,
    role: 'assistant',
    content,
    time: record.date,
    provider,
    model,
  };
  await services.store.create({
    ...record,
    kind: 'summary',
    summary_of: head.id,
    summary_covers: job.messages.flatMap(({ id, role }, at) => (at === 0 || role === 'user' ? id : [])),
    origins: [head.id, ...originsOf(head)],
    project,
    private: isPrivate,
    messages: [message],
    leaf: message.id,
  });
  return record.id;
}
