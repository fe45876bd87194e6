import { AGENT_READERS } from './agents/agent-readers';
import { chatgpt } from './chatgpt';
import type { FileReader, RecordReader } from './reader';
import { yaicli } from './yaicli';

/** Tried in order, so a format that looks like many others goes last. */
export const RECORD_READERS: RecordReader[] = [chatgpt, yaicli];

/** Asked before the record readers. */
export const FILE_READERS: FileReader[] = [...AGENT_READERS];

export const SUPPORTED = 'a ChatGPT export or a YAICLI chat';
