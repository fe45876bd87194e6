// Every format that can be imported. A new one is a reader in one of these folders, and a line in a list below.

import { chatFile } from './apps/chat-file';
import { jan } from './apps/jan';
import { libreChat } from './apps/librechat';
import { lmStudio } from './apps/lm-studio';
import { bareMessages, messageList } from './apps/message-lists';
import { openWebUi } from './apps/open-webui';
import type { PartReader, RecordReader } from './reading/reader';
import { aico } from './terminal/aico';
import { yaicliSession } from './terminal/yaicli-sessions';
import { aiStudio } from './web/ai-studio';
import { chatgpt } from './web/chatgpt';
import { claude, claudeDownloadIndex } from './web/claude';
import { deepSeek } from './web/deepseek';
import { takeoutJson } from './web/takeout';

/** Tried in order, so a format that looks like many others goes last. */
export const RECORD_READERS: RecordReader[] = [
  deepSeek,
  chatgpt,
  claude,
  claudeDownloadIndex,
  aiStudio,
  openWebUi,
  libreChat,
  lmStudio,
  aico,
  yaicliSession,
  chatFile,
  messageList,
];

/** Asked about a record that is not a conversation by itself. */
export const PART_READERS: PartReader[] = [takeoutJson, jan, bareMessages];
