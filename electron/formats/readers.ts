// Every format that can be imported. A new one is a reader in one of these folders, and a line in a list below.

import { cursorMarkdown } from './agents/cursor-text';
import { specStory } from './agents/specstory';
import { chatFile } from './apps/chat-file';
import { chatbox, chatboxMarkdown } from './apps/chatbox';
import { cherryStudio } from './apps/cherry-studio';
import { jan } from './apps/jan';
import { libreChat } from './apps/librechat';
import { lmStudio } from './apps/lm-studio';
import { lobeChat } from './apps/lobechat';
import { bareMessages, messageList } from './apps/message-lists';
import { nextChat, nextChatMarkdown } from './apps/nextchat';
import { openWebUi } from './apps/open-webui';
import { sillyTavern } from './apps/sillytavern';
import { typingMindBackup, typingMindChat } from './apps/typingmind';
import type { FileReader, PartReader, RecordReader } from './reading/reader';
import { aico } from './terminal/aico';
import { llmDatabase, llmJson, llmMarkdown } from './terminal/llm';
import { yaicliSession } from './terminal/yaicli-sessions';
import { aiChatExporterJson, aiChatExporterMarkdown, exporterJson } from './text/extensions';
import { microsoftCopilot } from './text/microsoft-copilot';
import { perplexityPage } from './text/perplexity-page';
import { aiStudio } from './web/ai-studio';
import { chatgpt } from './web/chatgpt';
import { claude, claudeDownloadIndex } from './web/claude';
import { deepSeek } from './web/deepseek';
import { grok } from './web/grok';
import { perplexity, perplexityExchanges } from './web/perplexity';
import { takeoutJson } from './web/takeout';

/** Tried in order, so a format that looks like many others goes last. */
export const RECORD_READERS: RecordReader[] = [
  deepSeek,
  chatgpt,
  claude,
  claudeDownloadIndex,
  aiStudio,
  grok,
  perplexity,
  exporterJson,
  aiChatExporterJson,
  typingMindChat,
  openWebUi,
  libreChat,
  lmStudio,
  aico,
  yaicliSession,
  chatFile,
  messageList,
];

/** Asked about a record that is not a conversation by itself. */
export const PART_READERS: PartReader[] = [
  takeoutJson,
  perplexityExchanges,
  chatbox,
  cherryStudio,
  lobeChat,
  nextChat,
  typingMindBackup,
  sillyTavern,
  llmJson,
  jan,
  bareMessages,
];

/** One program's Markdown, table or log, which is known by how it begins. */
export const APP_FILE_READERS: FileReader[] = [
  specStory,
  cursorMarkdown,
  llmDatabase,
  llmMarkdown,
  chatboxMarkdown,
  nextChatMarkdown,
  perplexityPage,
  aiChatExporterMarkdown,
  microsoftCopilot,
];
