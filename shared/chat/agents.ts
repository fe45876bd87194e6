export const OWN_AGENT = 'backscroll';

/** The coding agents whose sessions can be captured. */
export const CODING_AGENTS = [
  'claude-code',
  'codex',
  'gemini-cli',
  'opencode',
  'copilot-cli',
  'vscode-copilot',
  'cursor',
  'cline',
  'qwen-code',
  'pi',
  'continue',
] as const;

const LABELS = new Map([
  [OWN_AGENT, 'Backscroll'],
  ['chatgpt', 'ChatGPT'],
  ['claude', 'Claude'],
  ['claude-desktop', 'Claude Desktop'],
  ['deepseek', 'DeepSeek'],
  ['gemini', 'Gemini'],
  ['ai-studio', 'AI Studio'],
  ['claude-code', 'Claude Code'],
  ['codex', 'Codex'],
  ['gemini-cli', 'Gemini CLI'],
  ['opencode', 'OpenCode'],
  ['copilot-cli', 'Copilot CLI'],
  ['vscode-copilot', 'Copilot in VS Code'],
  ['cursor', 'Cursor'],
  ['cline', 'Cline'],
  ['qwen-code', 'Qwen Code'],
  ['pi', 'pi'],
  ['continue', 'Continue'],
  ['open-webui', 'Open WebUI'],
  ['librechat', 'LibreChat'],
  ['jan', 'Jan'],
  ['lm-studio', 'LM Studio'],
  ['mistral', 'Mistral'],
  ['typingmind', 'TypingMind'],
  ['grok', 'Grok'],
  ['perplexity', 'Perplexity'],
  ['microsoft-copilot', 'Microsoft Copilot'],
  ['chatbox', 'Chatbox'],
  ['cherry-studio', 'Cherry Studio'],
  ['lobechat', 'LobeChat'],
  ['nextchat', 'NextChat'],
  ['sillytavern', 'SillyTavern'],
  ['specstory', 'SpecStory'],
  ['openai-messages', 'OpenAI messages'],
  ['sharegpt', 'ShareGPT'],
  ['text', 'Text'],
  ['agent', 'Agent'],
  ['yaicli', 'YAICLI'],
  ['localgpt', 'LocalGPT'],
  ['dotaios', 'DotAIOS'],
]);

/** The name that people know a source by. */
export function agentLabel(agent: string): string {
  return LABELS.get(agent) ?? agent;
}

/** What a chat can be marked as, one by one or many at once. */
export const CHAT_MARKS = ['pinned', 'archived', 'private'] as const;
export type ChatMarks = Partial<Record<(typeof CHAT_MARKS)[number], boolean>>;
