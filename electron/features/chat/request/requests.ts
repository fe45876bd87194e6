import { keyBy, sortBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { excerptsIn, sourceOf } from '#shared/chat/excerpts';
import type { Attachment, Message, ModelChoice } from '#shared/chat/schema';
import { isQuotation, withoutOthersQuotations } from '#shared/chat/withheld';
import { type ChatRequest, requestAsAsked } from '#shared/context/request';
import {
  type RequestChat,
  SECTION_KINDS,
  type Section,
  section,
  systemPromptOf,
} from '#shared/context/sections';
import type { ModelInfo } from '#shared/models/model';
import type { Models } from '../../../models/models';
import type { ChatStore } from '../../../store/chat-store';

/**
 * The provider is in `chat.settings.model`. Both are unknown only before a model has been chosen.
 * `prompts` are the last two, the latest first, and are absent while a request is only being sized.
 */
export type SectionSource = (
  chat: RequestChat,
  model?: ModelInfo,
  prompts?: string[],
) => Section[] | Promise<Section[]>;

const quotes = (message: Message): boolean => isQuotation(message) || excerptsIn(message).length > 0;

/** Adds to a chat's history all else that a request holds. The turn loop, the slider and Inspect all ask here. */
export class Requests {
  constructor(
    private readonly chats: ChatStore,
    private readonly models: Models,
    private readonly sources: SectionSource[],
    /** Takes the words out of those quotations whose source may no longer be shown. */
    private readonly vet: (quotations: Message[]) => Promise<Message[]>,
  ) {}

  /** Whole, or refused. It is made for the turn's own model, whatever the chat has been switched to since. */
  async forTurn(chat: string, prompt: string, model: ModelChoice, isPast = false): Promise<ChatRequest> {
    const stored = isPast
      ? requestAsAsked(await this.chats.read(chat), prompt)
      : await this.chats.request(chat, prompt);
    const request = await this.whole({ ...stored, settings: { ...stored.settings, model } });
    const problem = request.sections?.find((each) => each.problem)?.problem;
    if (problem) throw new Error(problem);
    return request;
  }

  /** A passage whose chat has become private or has gone since it was chosen must not be copied anew. */
  async assertQuotable(files: Attachment[]): Promise<void> {
    const attachments = files.filter(sourceOf);
    if (attachments.length === 0) return;
    const [vetted] = await this.vet([{ id: '', parent: null, role: 'user', content: '', attachments }]);
    const gone = attachments.find((_, position) => !vetted?.attachments?.[position]?.excerpt?.url);
    if (gone) throw coded('excerptWithheld', { title: gone.name });
  }

  readAttachment(chat: string, file: string): Promise<Uint8Array> {
    return this.chats.readAttachment(chat, file);
  }

  /** Those that do not depend on the focus. They are read afresh each time. */
  async sections(chat: RequestChat, prompts?: string[]): Promise<Section[]> {
    const { model, system } = chat.settings ?? {};
    const info = model && (await this.models.open(model)).info;
    const found = await Promise.all(this.sources.map((source) => source(chat, info, prompts)));
    return [...(system?.trim() ? [section('system', 'System prompt', system)] : []), ...found.flat()];
  }

  async whole(request: ChatRequest, isTemporary = request.chat?.isTemporary): Promise<ChatRequest> {
    const { chat: head } = request;
    // The user has chosen what this answer may read, and is not asked a second time.
    const hasExcerpts = excerptsIn(request.messages.findLast(({ role }) => role === 'user') ?? {}).length > 0;
    const settings = { ...request.settings, ...(hasExcerpts && { past_chats: false }) };
    const chat = { ...head, settings, isTemporary };
    const prompts = request.messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
    const sections = sortBy(
      [...(await this.sections(chat, prompts.slice(-2).reverse())), ...(request.sections ?? [])],
      [({ kind }) => SECTION_KINDS.indexOf(kind)],
    );
    const allowed = withoutOthersQuotations(request.messages, settings.model?.provider);
    const quotations = allowed.filter(quotes);
    const vetted = keyBy(quotations.length > 0 ? await this.vet(quotations) : [], ({ id }) => id);
    const messages = allowed.map((each) => (quotes(each) && vetted[each.id]) || each);
    return {
      ...request,
      chat,
      messages,
      sections,
      settings: { ...settings, system: systemPromptOf(sections) },
    };
  }
}
