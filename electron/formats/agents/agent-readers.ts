import type { FileReader } from '../reader';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { geminiCheckpoint } from './gemini-checkpoint';
import { geminiCli } from './gemini-cli';
import { sessionReader } from './session-reader';

/** Long tool output is kept beside the sessions, and may look like anything, a transcript included. */
const spilledOutput: FileReader = {
  recognises: ({ path }) =>
    /(?:^|\/)(?:[0-9a-f-]{36}\/tool-results|tool-outputs\/session-[\w-]+)\//.test(path),
  async *read() {},
};

export const AGENT_READERS: FileReader[] = [
  spilledOutput,
  ...[codex, geminiCli, claudeCode].map(sessionReader),
  geminiCheckpoint,
];
