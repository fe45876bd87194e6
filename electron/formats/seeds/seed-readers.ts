import type { FileReader, RecordReader } from '../reader';
import { aico } from './aico';
import { aicoShared } from './aico-shared';
import { dotaios } from './dotaios';
import { localgpt } from './localgpt';
import { memoryNotes } from './memory-notes';
import { yaicliPrompts } from './yaicli-prompts';
import { yaicliSession, yaicliToolOutput } from './yaicli-sessions';

export const SEED_RECORD_READERS: RecordReader[] = [aico, yaicliSession];

export const SEED_FILE_READERS: FileReader[] = [
  yaicliToolOutput,
  aicoShared,
  localgpt,
  dotaios,
  memoryNotes,
  yaicliPrompts,
];
