import type { CaptureTool } from '#shared/capture';
import type { AgentFormat } from './agent-format';
import { claudeCode } from './claude-code';
import { cline } from './cline';
import { codex } from './codex';
import { continueDev } from './continue';
import { copilotCli } from './copilot-cli';
import { cursor } from './cursor';
import { geminiCli } from './gemini-cli';
import { openCode } from './opencode';
import { pi } from './pi';
import { qwenCode } from './qwen-code';
import { vsCodeCopilot } from './vscode-copilot';

/** A file is shown to them in this order. Others borrow Claude Code's field names, so it goes last. */
export const AGENTS: Record<CaptureTool, AgentFormat> = {
  codex,
  'gemini-cli': geminiCli,
  opencode: openCode,
  'copilot-cli': copilotCli,
  'vscode-copilot': vsCodeCopilot,
  cursor,
  cline,
  'qwen-code': qwenCode,
  pi,
  continue: continueDev,
  'claude-code': claudeCode,
};
