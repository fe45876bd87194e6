import { dirname } from 'node:path';
import { asList, asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import type { Keep } from '#shared/chat/actions';
import { asKeyword, asTime } from '../reading/times';
import { type AgentFormat, addedBy, homeFolder } from './agent-format';
import { blockTexts, insideTag, joined, withoutTags, written } from './message-text';
import { opensPrivately, type Session, type SessionLog, type Utterance } from './session';
import { asCount, type Tokens, Work } from './work';

const SESSION_FILE = /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$/i;
const COMPACTED = /^\s*This session is being continued from a previous/;
const EARLIER_TRANSCRIPT = /read the full transcript at: [^\n]*?([^\\/\n]+)\.jsonl/g;

/** Claude Code adds these to the person's own lines. */
const INJECTED_TAGS = [
  'system-reminder',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'local-command-caveat',
  'local-command-stdout',
  'local-command-stderr',
  'bash-stdout',
  'bash-stderr',
  'task-notification',
  'user-prompt-submit-hook',
];
const INJECTED_OPENING =
  /^\s*(?:\[Request interrupted|Stop hook feedback:|This session is being continued from a previous|Caveat: The messages below were generated|Another Claude session sent a message|<(?:task-notification|teammate-message|cross-session-message|local-command-std))/;

const AROUND_TYPED =
  /^\[Request interrupted by user[a-z ]*\]|<\/?(?:user-memory-input|pasted_content(?: id="\w+")?)>/g;
const NOT_A_PERSON = ['task-notification', 'peer', 'coordinator'];

export const claudeCode: AgentFormat = {
  agent: 'claude-code',
  isOwn: ({ type, message, sessionId, parentUuid, leafUuid, snapshot }) =>
    type === 'user' || type === 'assistant'
      ? isRecord(message)
      : typeof type === 'string' &&
        ((type !== 'session' && type !== 'message' && (sessionId ?? parentUuid ?? leafUuid) !== undefined) ||
          (type === 'file-history-snapshot' && isRecord(snapshot))),
  isOwnOpening: (head) =>
    /"(?:parent|leaf)Uuid":|"type": ?"(?:queue-operation|file-history-snapshot)"/.test(head) ||
    (/"type": ?"user"/.test(head) && /"message": ?\{\s*"(?:role|content)"/.test(head)),
  kinFolders: (path) => [dirname(path)],
  subagentFolder: (session) => `${session}/subagents`,
  newLog: (path, keep) => new ClaudeCodeLog(SESSION_FILE.exec(path)?.[1], keep),

  defaultRoot: () => homeFolder('.claude', process.env.CLAUDE_CONFIG_DIR),
  folders: /^projects(\/[^/]+)?$/,
  transcripts: /^projects\/[^/]+\/(?!agent-)[^/]+\.jsonl$/,
  pathHolds: (id) => `${id}.jsonl`,
  hooks: { file: 'settings.json', afterReply: 'Stop', atEnd: 'SessionEnd' },
  resume: (id) => `claude --resume ${id}`,
  connect: addedBy('claude mcp add --scope user'),
};

class ClaudeCodeLog implements SessionLog {
  private readonly main: Utterance[] = [];
  private readonly sidechain: Utterance[] = [];
  private readonly facts = new Map<string, string>();
  /** By the line that each sums up, which may be in another session. */
  private readonly summaries = new Map<string, string>();
  private readonly textByUuid = new Map<string, string | undefined>();
  private readonly promptByParent = new Map<string, Utterance>();
  private readonly sources = new Set<string>();
  /** The prompts since the conversation last began, which a rewind to its start makes it do again. */
  private readonly opening: Utterance[] = [];
  private readonly work: Work;
  /** By model, in dollars for each unit of `weightOf`. */
  private readonly rates = new Map<string | undefined, number>();
  private isPrivate = false;
  private lacksOpening = false;

  /** A resumed session may begin with lines of the one before, so the file's name comes first. */
  constructor(
    private readonly idInName?: string,
    keep?: Keep,
  ) {
    this.work = new Work(keep, () => this.main.at(-1) ?? this.sidechain.at(-1));
  }

  add(record: Loose): boolean {
    return [this.addWords(record), this.work.isKept && this.addWork(record)].includes(true);
  }

  private addWork(record: Loose): boolean {
    const { work } = this;
    if (record.type === 'cost-state') {
      for (const [model, used] of Object.entries(asRecord(record.modelUsage))) {
        const { inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens, costUSD } =
          asRecord(used);
        const tokens = tokensOf([inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens]);
        const rate = asCount(Number(written(costUSD)) / weightOf(tokens));
        // "[1m]" names a larger context for the same model.
        if (rate) this.rates.set(model.replace(/\[\w+\]$/, ''), rate);
      }
      return true;
    }
    const { id, model, usage, content } = asRecord(record.message);
    const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } =
      asRecord(usage);
    const tokens = tokensOf([
      input_tokens,
      output_tokens,
      cache_read_input_tokens,
      cache_creation_input_tokens,
    ]);
    const mattered = asRecords(content).map((block) => {
      if (block.type === 'tool_use')
        return work.call({ id: asText(block.id), name: written(block.name), input: block.input });
      if (block.type !== 'tool_result') return false;
      const call = asText(block.tool_use_id);
      const { structuredPatch, agentId, interrupted } = asRecord(record.toolUseResult);
      if (agentId) work.delegated(call, `agent-${written(agentId)}`);
      const text = withoutTags(blockTexts(block.content).join('\n'), ['system-reminder']);
      const [line = '', exit] = (block.is_error === true && /^Exit code (\d+)\n?/.exec(text)) || [];
      return work.result(call, {
        failed: block.is_error === true || interrupted === true,
        exit: Number(exit ?? 0),
        output: text.slice(line.length).replace(/<\/?tool_use_error>/g, ''),
        diff: asRecords(structuredPatch).flatMap(hunkLines).join('\n'),
      });
    });
    return work.used({ ...tokens, model }, asText(id)) || mattered.includes(true);
  }

  private addWords(record: Loose): boolean {
    const uuid = asText(record.uuid);
    const learnt = [
      this.learn('cwd', record.cwd, 'first'),
      this.learn('sessionId', record.sessionId, 'first'),
      this.learn('agentId', record.agentId, 'first'),
      this.learn('customTitle', record.customTitle, 'last'),
      this.learn('aiTitle', record.aiTitle, 'last'),
      this.learn('sessionKind', record.sessionKind, 'last'),
      this.learnSources(record),
    ].includes(true);
    if (record.type === 'summary') {
      this.summaries.set(asText(record.leafUuid) ?? '', asText(record.summary) ?? '');
      return true;
    }
    const utterance = utteranceIn(record);
    if (!utterance?.text) {
      if (!uuid || !this.summaries.has(uuid) || this.textByUuid.has(uuid)) return learnt;
      this.textByUuid.set(uuid, undefined);
      return true;
    }
    if (uuid && this.textByUuid.get(uuid) === utterance.text) return learnt;
    if (uuid) this.textByUuid.set(uuid, utterance.text);

    if (record.isSidechain === true) {
      this.sidechain.push(utterance);
      return true;
    }
    // Parents often go unwritten, so file order rules. Only two prompts with one parent prove a rewind.
    const parent = record.type === 'user' && !('toolUseResult' in record) && asText(record.parentUuid);
    if (parent) {
      utterance.replaces = this.promptByParent.get(parent);
      this.promptByParent.set(parent, utterance);
    }
    if (utterance.role === 'user' && !('toolUseResult' in record))
      this.notePrompt(utterance, record.parentUuid === null);
    this.main.push(utterance);
    return true;
  }

  session(): Session {
    const { cwd, sessionId, agentId, customTitle, aiTitle, sessionKind } = Object.fromEntries(this.facts);
    if (this.main.length === 0 && this.sidechain.length > 0) {
      // It carries its parent's session id, and must not be merged into that chat.
      const own = agentId ?? this.sidechain[0]?.id;
      return { id: own && `${sessionId}/${own}`, cwd, isSubagent: true, said: this.sidechain };
    }
    const summary = [...this.summaries].findLast(([leaf]) => this.textByUuid.has(leaf))?.[1];
    const id = this.idInName ?? sessionId;
    return {
      id,
      cwd,
      title: customTitle ?? aiTitle ?? summary,
      said: this.main,
      isPrivate: this.isPrivate,
      sources: { ids: [...this.sources].filter((each) => each !== id) },
      lacksOpening: this.lacksOpening,
      isBackground: sessionKind === 'bg',
      price: (tokens) => (this.rates.get(tokens.model) ?? 0) * weightOf(tokens) || undefined,
    };
  }

  private notePrompt(prompt: Utterance, isRoot: boolean): void {
    const rewoundTo = isRoot ? 0 : prompt.replaces ? this.opening.indexOf(prompt.replaces) : -1;
    if (rewoundTo >= 0) this.opening.length = rewoundTo;
    this.opening.push(prompt);
    this.isPrivate ||= opensPrivately(this.opening);
  }

  /** A fork has no field that names its parent, but the lines that it copied give that away. */
  private learnSources(record: Loose): boolean {
    const { sessionId, requestSessionId, forkedFrom, type, subtype, isCompactSummary } = record;
    const { size } = this.sources;
    const ids = [sessionId, requestSessionId, asRecord(forkedFrom).sessionId];
    const text = type === 'user' ? blockTexts(asRecord(record.message).content).join('\n') : '';
    const isCompaction = subtype === 'compact_boundary' || isCompactSummary === true || COMPACTED.test(text);
    const opensCompacted = isCompaction && this.opening.length === 0 && record.isSidechain !== true;
    if (opensCompacted) {
      this.lacksOpening = true;
      ids.push(...Array.from(text.matchAll(EARLIER_TRANSCRIPT), ([, id]) => id));
    }
    for (const id of ids) if (typeof id === 'string' && id) this.sources.add(id);
    return opensCompacted || this.sources.size > size;
  }

  private learn(name: string, found: unknown, keep: 'first' | 'last'): boolean {
    const value = asText(found);
    if (!value || value === this.facts.get(name) || (keep === 'first' && this.facts.has(name))) return false;
    this.facts.set(name, value);
    return true;
  }
}

function tokensOf(counts: unknown[]): Tokens {
  const [fresh = 0, output, cached = 0, cacheWritten = 0] = counts.map(asCount);
  return { input: fresh + cached + cacheWritten, output, cached, cacheWritten };
}

/** Claude Code gives only a session's cost. It is shared out in the usual proportions of Anthropic's prices. */
const weightOf = ({ input = 0, output = 0, cached = 0, cacheWritten = 0 }: Tokens): number =>
  input + 5 * output - 0.9 * cached + 0.25 * cacheWritten;

const hunkLines = ({ oldStart, oldLines, newStart, newLines, lines }: Loose): unknown[] => [
  `@@ -${written(oldStart)},${written(oldLines)} +${written(newStart)},${written(newLines)} @@`,
  ...asList(lines).map(written),
];

function utteranceIn(record: Loose): Utterance | undefined {
  const message = asRecord(record.message);
  const type = asKeyword(record.type);
  const attachment = asRecord(record.attachment);
  const stamp = { id: asText(record.uuid), time: asTime(record.timestamp) };
  if (type === 'assistant') {
    const model = asText(message.model);
    if (model === '<synthetic>' || record.isApiErrorMessage) return undefined;
    return { ...stamp, role: 'assistant', model, text: joined(replyTexts(message.content)) };
  }
  const isQueued = attachment.type === 'queued_command';
  if (type !== 'user' && !isQueued) return undefined;
  const { isMeta, isCompactSummary, origin, commandMode } = isQueued ? attachment : record;
  const isNotification = [asRecord(origin).kind, commandMode].some((kind) =>
    NOT_A_PERSON.includes(written(kind)),
  );
  if (isMeta || isCompactSummary || isNotification) return undefined;
  const text = joined(
    [...typedInDialogs(record), ...blockTexts(isQueued ? attachment.prompt : message.content)].map(asTyped),
  );
  return { ...stamp, role: 'user', text };
}

/** A plan is put to the person as the input of a tool. */
function replyTexts(content: unknown): string[] {
  if (!Array.isArray(content)) return blockTexts(content);
  return content.flatMap((block) => {
    const { type, name, input } = asRecord(block);
    const isPlan = type === 'tool_use' && /^exit_?plan_?mode$/i.test(written(name));
    return isPlan ? (asText(asRecord(input).plan) ?? []) : blockTexts([block]);
  });
}

export function asTyped(stored: string): string {
  const text = withoutTags(stored, INJECTED_TAGS).replace(AROUND_TYPED, '');
  if (INJECTED_OPENING.test(text)) return '';
  if (/^\s*<command-(?:name|message|args)>/.test(text)) {
    const name = insideTag(text, 'command-name') ?? insideTag(text, 'command-message') ?? '';
    return `/${name.replace(/^\//, '')} ${insideTag(text, 'command-args') ?? ''}`;
  }
  return /^\s*<bash-input>/.test(text) ? `!${insideTag(text, 'bash-input') ?? ''}` : text;
}

const REFUSAL = /^The user doesn't want to proceed with this tool use\.[^\n]{0,200}? the user said:\s*/;
/** Claude Code's own words, in the place of the person's or after them. */
const ADDED = /^The user wants to clarify these questions|\n\nNote: The user's next message/;

/** What the person types into one of Claude Code's dialogs is stored only as a tool's result. */
export function typedInDialogs(record: Loose): string[] {
  const reasons = asRecords(asRecord(record.message).content)
    .filter((block) => block.type === 'tool_result' && block.is_error === true)
    .flatMap(({ content }) => blockTexts(content))
    .filter((text) => REFUSAL.test(text))
    .map((text) => text.replace(REFUSAL, '').split(ADDED, 1)[0] ?? '');
  return [...reasons, ...ownAnswers(asRecord(record.toolUseResult))];
}

/** An option that was merely picked is the model's wording. */
function ownAnswers({ questions, answers }: Loose): string[] {
  return asRecords(questions).flatMap(({ question, options }) => {
    const answer = asText(asRecord(answers)[written(question)]) ?? '';
    const labels = asRecords(options).map(({ label }) => written(label));
    const picked = labels.filter((label) => answer.includes(label));
    return picked.includes(answer) || picked.join(', ').length === answer.length ? [] : answer;
  });
}
