import { AGENT_READERS } from './agents/agent-readers';
import { jan } from './apps/jan';
import { libreChat } from './apps/librechat';
import { lmStudio } from './apps/lm-studio';
import { bareMessages, messageList } from './apps/message-lists';
import { openWebUi } from './apps/open-webui';
import { backup } from './backup';
import { ownJson } from './own-json';
import type { FileReader, PartReader, RecordReader } from './reader';
import { SEED_FILE_READERS, SEED_RECORD_READERS } from './seeds/seed-readers';
import { aider } from './text/aider';
import { aiStudio } from './web/ai-studio';
import { chatgpt } from './web/chatgpt';
import { claude, claudeDownloadIndex } from './web/claude';
import { deepSeek } from './web/deepseek';
import { takeoutJson } from './web/takeout';
import { takeoutHtml } from './web/takeout-html';
import { yaicli } from './yaicli';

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
  ownJson,
  ...SEED_RECORD_READERS,
  yaicli,
  messageList,
];

/** Asked about a record that is not a conversation by itself. */
export const PART_READERS: PartReader[] = [takeoutJson, jan, bareMessages];

/** Asked before the record readers. */
export const FILE_READERS: FileReader[] = [
  backup,
  ...AGENT_READERS,
  ...SEED_FILE_READERS,
  takeoutHtml,
  aider,
];

export const SUPPORTED = 'an export or a transcript that Backscroll reads';
