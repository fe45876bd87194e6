import { AGENT_READERS } from './agents/agent-readers';
import { jan } from './apps/jan';
import { libreChat } from './apps/librechat';
import { lmStudio } from './apps/lm-studio';
import { bareMessages, messageList } from './apps/message-lists';
import { openWebUi } from './apps/open-webui';
import type { FileReader, PartReader, RecordReader } from './reader';
import { aider } from './text/aider';
import { aiStudio } from './web/ai-studio';
import { chatgpt } from './web/chatgpt';
import { claude, claudeDownloadIndex } from './web/claude';
import { takeoutJson } from './web/takeout';
import { takeoutHtml } from './web/takeout-html';
import { yaicli } from './yaicli';

/** Tried in order, so a format that looks like many others goes last. */
export const RECORD_READERS: RecordReader[] = [
  chatgpt,
  claude,
  claudeDownloadIndex,
  aiStudio,
  openWebUi,
  libreChat,
  lmStudio,
  yaicli,
  messageList,
];

/** Asked about a record that is not a conversation by itself. */
export const PART_READERS: PartReader[] = [takeoutJson, jan, bareMessages];

/** Asked before the record readers. */
export const FILE_READERS: FileReader[] = [...AGENT_READERS, takeoutHtml, aider];

export const SUPPORTED = 'an export or a transcript that Backscroll reads';
