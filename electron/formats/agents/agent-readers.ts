import type { FileReader } from '../reader';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { geminiCli } from './gemini-cli';
import { sessionReader } from './session-reader';

export const AGENT_READERS: FileReader[] = [codex, geminiCli, claudeCode].map(sessionReader);
