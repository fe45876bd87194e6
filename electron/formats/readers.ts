// Every format that can be imported. A new one is a reader in one of these folders, and a line in a list below.
import { claudeCode } from './agents/claude-code';
import { codex } from './agents/codex';
import { geminiCheckpoint } from './agents/gemini-checkpoint';
import { geminiCli } from './agents/gemini-cli';
import { sessionReader, spilledOutput } from './agents/session-reader';
import { jan } from './apps/jan';
import { libreChat } from './apps/librechat';
import { lmStudio } from './apps/lm-studio';
import { bareMessages, messageList } from './apps/message-lists';
import { openWebUi } from './apps/open-webui';
import { backup } from './backup';
import { chatFile } from './chat-file';
import type { FileReader, PartReader, RecordReader } from './reader';
import { aico } from './terminal/aico';
import { aicoShared } from './terminal/aico-shared';
import { dotaios } from './terminal/dotaios';
import { localgpt } from './terminal/localgpt';
import { memoryNotes } from './terminal/memory-notes';
import { yaicliPrompts } from './terminal/yaicli-prompts';
import { yaicliSession, yaicliToolOutput } from './terminal/yaicli-sessions';
import { aider } from './text/aider';
import { unreadFile, unreadLog } from './unread';
import { aiStudio } from './web/ai-studio';
import { chatgpt } from './web/chatgpt';
import { claude, claudeDownloadIndex } from './web/claude';
import { deepSeek } from './web/deepseek';
import { takeoutJson } from './web/takeout';
import { takeoutHtml } from './web/takeout-html';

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

/** Asked before the record readers. */
export const FILE_READERS: FileReader[] = [
  backup,
  spilledOutput,
  unreadFile,
  sessionReader(codex),
  sessionReader(geminiCli),
  unreadLog,
  sessionReader(claudeCode),
  geminiCheckpoint,
  yaicliToolOutput,
  aicoShared,
  localgpt,
  dotaios,
  memoryNotes,
  yaicliPrompts,
  takeoutHtml,
  aider,
];

export const SUPPORTED = 'an export or a transcript that Backscroll reads';
