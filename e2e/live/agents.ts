// How each real agent is pointed at the stand-in, asked and resumed, and what it calls its tools.
import type { ToolCall } from './stand-in';

export const KEY = 'made-up';
export const COMMAND = 'echo $((6*7)) answers';
export const [BEFORE, AFTER] = ['colour: red', 'colour: blue'];
const QUERY = { query: 'lighthouse' };

interface LiveAgent {
  env(base: string): Record<string, string>;
  /** By their paths from the home folder. */
  files?(base: string): Record<string, unknown>;
  setUp?(base: string): string;
  /** Commands for `sh`, in which $1 is the prompt. `given` is the resume command that Backscroll shows. */
  ask: string;
  resume(given: string): string;
  /** It resumes only on its own screen, where the prompt has to be typed. */
  resumesOnScreen?: boolean;
  work(file: string): ToolCall[];
  /** The calls that reach our MCP server. */
  search?: ToolCall[];
}

const quiet = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } };
const replacing = (file_path: string) => ({ file_path, old_string: BEFORE, new_string: AFTER });
const script = (tool: string, input: unknown): ToolCall => [
  'exec',
  `text(await tools.${tool}(${JSON.stringify(input)}))`,
];

export const LIVE_AGENTS: Record<string, LiveAgent> = {
  'claude-code': {
    env: (base) => ({
      ANTHROPIC_BASE_URL: base,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    ask: 'claude -p "$1" --allowedTools Read,Edit,Bash',
    resume: (given) => `${given} -p "$1" --allowedTools mcp__backscroll`,
    work: (file_path) => [
      ['Read', { file_path }],
      ['Edit', replacing(file_path)],
      ['Bash', { command: COMMAND }],
    ],
    search: [
      ['ToolSearch', { query: 'select:mcp__backscroll__search_history' }],
      ['mcp__backscroll__search_history', QUERY],
    ],
  },
  codex: {
    env: () => ({ STANDIN_KEY: KEY }),
    files: (base) => ({
      '.codex/config.toml': `model_provider = "standin"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
[analytics]
enabled = false
[model_providers.standin]
name = "standin"
base_url = "${base}/v1"
env_key = "STANDIN_KEY"
wire_api = "responses"
`,
    }),
    ask: 'codex exec "$1"',
    resume: (given) => `${given.replace('codex', 'codex exec')} "$1"`,
    work: (file) => [
      script(
        'apply_patch',
        `*** Begin Patch\n*** Update File: ${file}\n@@\n-${BEFORE}\n+${AFTER}\n*** End Patch\n`,
      ),
      script('exec_command', { cmd: COMMAND }),
    ],
    search: [script('mcp__backscroll__search_history', QUERY)],
  },
  'gemini-cli': {
    env: (base) => ({
      GEMINI_API_KEY: KEY,
      GOOGLE_GEMINI_BASE_URL: base,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    files: () => ({
      '.gemini/settings.json': {
        ...quiet,
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { name: 'gemini-2.5-flash' },
      },
    }),
    ask: 'gemini --approval-mode yolo -p "$1"',
    resume: (given) => `${given} --approval-mode yolo -p "$1"`,
    work: (file) => [
      ['replace', { ...replacing(file), instruction: 'Recolour' }],
      ['run_shell_command', { command: COMMAND }],
    ],
    search: [['mcp_backscroll_search_history', QUERY]],
  },
  opencode: {
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    }),
    files: (base) => ({
      '.config/opencode/opencode.json': {
        share: 'disabled',
        model: 'standin/standin',
        provider: {
          standin: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${base}/v1`, apiKey: KEY },
            models: { standin: {} },
          },
        },
      },
    }),
    ask: 'opencode run "$1"',
    resume: (given) => `${given.replace('opencode', 'opencode run')} "$1"`,
    work: (filePath) => [
      ['read', { filePath }],
      ['edit', { filePath, oldString: BEFORE, newString: AFTER }],
      ['bash', { command: COMMAND, description: 'Count' }],
    ],
    search: [['backscroll_search_history', QUERY]],
  },
  'copilot-cli': {
    env: (base) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${base}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'standin',
    }),
    ask: 'copilot -p "$1" --allow-all-tools',
    resume: (given) => `${given} -p "$1" --allow-all-tools`,
    work: (path) => [
      ['edit', { path, old_str: BEFORE, new_str: AFTER }],
      ['bash', { command: COMMAND, description: 'Count' }],
    ],
    search: [['backscroll-search_history', QUERY]],
  },
  cline: {
    env: () => ({ CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1' }),
    setUp: (base) => `cline auth -p openai-compatible -k ${KEY} -m standin -b ${base}/v1`,
    ask: 'cline --act "$1"',
    resume: (given) => `exec script -qfc 'stty rows 40 cols 120; exec ${given}' /dev/null`,
    resumesOnScreen: true,
    work: (path) => [
      ['editor', { path, old_text: BEFORE, new_text: AFTER }],
      ['run_commands', { commands: [COMMAND] }],
    ],
    search: [['backscroll__search_history', QUERY]],
  },
  'qwen-code': {
    env: (base) => ({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${base}/v1`, OPENAI_MODEL: 'standin' }),
    files: () => ({ '.qwen/settings.json': { ...quiet, security: { auth: { selectedType: 'openai' } } } }),
    ask: 'qwen --approval-mode yolo -p "$1"',
    resume: (given) => `${given} --approval-mode yolo -p "$1"`,
    work: (file_path) => [
      ['read_file', { file_path }],
      ['edit', replacing(file_path)],
      ['run_shell_command', { command: COMMAND }],
    ],
    search: [['mcp__backscroll__search_history', QUERY]],
  },
  pi: {
    env: () => ({ PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' }),
    files: (base) => ({
      '.pi/agent/models.json': {
        providers: {
          standin: {
            baseUrl: `${base}/v1`,
            api: 'openai-completions',
            apiKey: KEY,
            models: [{ id: 'standin' }],
          },
        },
      },
      '.pi/agent/settings.json': { defaultProvider: 'standin', defaultModel: 'standin' },
    }),
    ask: 'pi -p "$1"',
    resume: (given) => `${given} -p "$1"`,
    work: (path) => [
      ['edit', { path, edits: [{ oldText: BEFORE, newText: AFTER }] }],
      ['bash', { command: COMMAND }],
    ],
  },
  continue: {
    env: () => ({ CONTINUE_METRICS_ENABLED: '0', CONTINUE_CLI_DISABLE_AUTO_UPDATE: '1' }),
    files: (base) => ({
      '.continue/config.yaml': `name: standin
version: 1.0.0
schema: v1
models:
  - { name: standin, provider: openai, model: standin, apiBase: "${base}/v1", apiKey: ${KEY}, roles: [chat], capabilities: [tool_use] }
`,
    }),
    ask: 'cn --config ~/.continue/config.yaml --auto -p "$1"',
    resume: (given) => `${given} --config ~/.continue/config.yaml --auto -p "$1"`,
    work: (filepath) => [
      ['Read', { filepath }],
      ['Edit', replacing(filepath)],
      ['Bash', { command: COMMAND }],
    ],
    search: [['search_history', QUERY]],
  },
};
