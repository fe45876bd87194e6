// Its command line keeps one document for a session. Its extension, like its forks, keeps the bare list of
// messages that the model was sent, in which tools' calls and results may be mere text.
import { basename, join } from 'node:path';
import { attempt, chunk } from 'es-toolkit';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { asKeyword, asTime } from '../reading/times';
import { ruledSectionsOf } from '../text/sections';
import { type AgentFormat, addedBy, editorFolder, homeFolder } from './agent-format';
import { blockTexts, insideTag, withoutTags } from './message-text';
import type { Utterance } from './session';
import { TurnLog } from './turn-log';
import type { ToolResult } from './work';

const OWN_BLOCK = /^<(task|environment_details|user_input)( mode="\w+")?>.*<\/\1>$/s;
const OWN_OPENING = /"text":\s*"<(?:task>\\n|environment_details>|user_input mode)/;
const TASK_ID = /tasks[\\/]([\w-]+)[\\/]api_conversation_history\.json$/;
const WORKING_FOLDER = /^# Current (?:Working|Workspace) Directory \((.+)\) Files/m;

/** The tools through which it speaks to the person, each with the argument that holds the words. */
const SPEAKING = new Map([
  ['attempt_completion', 'result'],
  ['submit_and_exit', 'summary'],
  ['plan_mode_respond', 'response'],
  ['act_mode_respond', 'response'],
  ['ask_followup_question', 'question'],
  ['ask_question', 'question'],
]);
const WORKING = `read_file write_to_file replace_in_file apply_diff insert_content search_and_replace execute_command
  search_files list_files list_code_definition_names codebase_search browser_action web_fetch web_search use_mcp_tool
  access_mcp_resource load_mcp_documentation new_task new_rule switch_mode update_todo_list summarize_task condense`;
const TOOL_NAMES = [...SPEAKING.keys(), ...WORKING.split(/\s+/)].join('|');
/** One that is only mentioned is followed by no argument. */
const TOOL_IN_TEXT = new RegExp(`<(${TOOL_NAMES})>(\\s*<\\w+>.*?)(?:</\\1>|$)`, 's');
const ARGUMENTS = [
  'path',
  'command',
  'content',
  'diff',
  'regex',
  'query',
  'url',
  'tool_name',
  ...SPEAKING.values(),
];
const REPLACEMENT = /^[-<]{3,} SEARCH>?\n(.*?)^={3,}\n(.*?)^[+>]{3,} REPLACE/gms;

const RESULT_HEADING = /^\[(\w+)(?: for '.*?'| [^\n]*)?\] Result:\s*/s;
const TYPED = /<(task|feedback|answer|user_message|user_input|user_command)(?: \w+="([^"]*)")?>(.*?)<\/\1>/s;
/** Its own words before the person's. */
const INTRODUCTION =
  /^(?:The user |\[The user has |\[TASK RESUMPTION\]|You seem to be having|New (?:instructions|message))/;
const NOTICE = /^(?:\[(?:SYSTEM|ERROR|NOTE|TASK RESUMPTION)\]|<environment_details>)/;
const FAILURE = /^(?:The tool execution failed|The user denied|Command failed)/;

export const cline: AgentFormat = {
  agent: 'cline',
  isOwn: (record) =>
    isPrompt(record) ||
    ('sessionId' in record &&
      asRecords(record.messages).some((each) => isPrompt(each) || ('ts' in each && 'agent' in record))),
  isOwnOpening: (head) =>
    /^\s*\[\s*\{\s*"(?:role|content|ts)":/.test(head)
      ? OWN_OPENING.test(head) || (/"text":\s*"<task>/.test(head) && head.includes('</task>"'))
      : /^\s*\{\s*"(?:version|agent|sessionId|messages|updated_at|system_prompt)":/.test(head) &&
        /"ts":/.test(head) &&
        (OWN_OPENING.test(head) || ['"agent":', '"sessionId":'].every((key) => head.includes(key))),
  newLog: (path, keep) => new ClineLog(path, keep),
  companion: {
    pathFor: (transcript) => `${basename(transcript, '.messages.json')}.json`,
    factsIn(value) {
      const { cwd, started_at, metadata } = asRecord(value);
      return { cwd: asText(cwd), date: asTime(started_at), title: asText(asRecord(metadata).title) };
    },
  },
  asText: { opening: /^\*\*User:\*\*\s+<task>/, records: messagesInMarkdown },
  wasMisread: true,

  defaultRoot: () => homeFolder('.cline', process.env.CLINE_DIR),
  otherRoots: () =>
    ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'].map((editor) =>
      join(editorFolder(editor), 'globalStorage', 'saoudrizwan.claude-dev'),
    ),
  folders: /^(data|(data\/)?(sessions|tasks)(\/[^/]+)?)$/,
  transcripts:
    /^(data\/sessions\/([^/]+)\/\2\.messages|(data\/)?tasks\/[^/]+\/api_conversation_history)\.json$/,
  // The extension numbers its tasks, and lists them in the editor.
  resume: (id) => (/^\d+$/.test(id) ? 'code .' : `cline --id ${id}`),
  connect: addedBy('cline mcp add --yes'),
};

const isPrompt = ({ role, content }: Loose): boolean =>
  role === 'user' && asRecords(content).some(({ text }) => OWN_BLOCK.test(asText(text)?.trim() ?? ''));

/** The extension's export of a task is that same list, with each message's blocks run together. */
function messagesInMarkdown(text: string): Loose[] {
  const { sections } = ruledSectionsOf(text, /^\*\*(User|Assistant):\*\*$/);
  return sections.map(({ marks: [, role], text }) => ({
    role,
    content: text
      .replace(/\n+---$/, '')
      .split(/^(?=<environment_details>|\[Tool Use: \w+\]$|\[Tool(?: \(Error\))?\]$)/m)
      .map(blockIn),
  }));
}

function blockIn(piece: string): Loose {
  const [heading = '', name] = /^\[Tool(?: Use: (\w+)| \(Error\))?\]\n/.exec(piece) ?? [];
  const text = piece.slice(heading.length);
  if (!heading) return { type: 'text', text };
  if (!name) return { type: 'tool_result', content: text, is_error: heading.includes('Error') };
  const fields = text.split(new RegExp(`^(?=(?:${ARGUMENTS.join('|')}|task_progress): )`, 'im'));
  const given = fields.map((field) => /^(\w+): (.*)/s.exec(field.trim()) ?? []);
  // A line of a long value may look like an argument, so the first of a name stands.
  const input = Object.fromEntries(given.map(([, key, value]) => [key?.toLowerCase(), value]).toReversed());
  return { type: 'tool_use', name, input };
}

type Stamp = Pick<Utterance, 'id' | 'time' | 'model'>;

class ClineLog extends TurnLog {
  /** The tools that were called, by their calls' ids. */
  private readonly names = new Map<unknown, string>();

  add(record: Loose): boolean {
    const { found } = this;
    const task = TASK_ID.exec(this.path)?.[1];
    found.id ??= asText(record.sessionId) ?? task;
    // A task's number is the time when it began.
    if (task && /^\d{13}$/.test(task)) found.date = task;
    if (record.agent) found.isSubagent = record.agent !== 'lead';
    for (const message of asRecords(record.messages ?? [record])) {
      const { id, modelId } = asRecord(message.modelInfo);
      const stamp = { id: asText(message.id), time: asTime(message.ts), model: asText(id ?? modelId) };
      const { content } = message;
      const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : asRecords(content);
      const { kind, displayRole } = asRecord(message.metadata);
      if (message.isSummary || displayRole === 'system' || /compaction/.test(asText(kind) ?? '')) continue;
      const role = asKeyword(message.role);
      if (role === 'user') this.addPrompt(blocks, stamp);
      if (role === 'assistant') this.addReply(blocks, stamp, asRecord(message.metrics));
    }
    return true;
  }

  private addReply(blocks: Loose[], stamp: Stamp, metrics: Loose): void {
    for (const { type, text, id, name, input } of blocks) {
      if (type === 'tool_use') this.addCall(asText(id), asText(name) ?? '', asRecord(input), stamp);
      if (asKeyword(type) !== 'text') continue;
      const pieces = withoutTags(asText(text) ?? '', ['thinking', 'task_progress']).split(TOOL_IN_TEXT);
      for (const [words = '', tool, body = ''] of chunk(pieces, 3)) {
        this.say('assistant', words.replace(/\[Response interrupted by [^\]]*\]/g, ''), stamp);
        const given = ARGUMENTS.map((each) => [each, insideTag(body, each)]);
        if (tool) this.addCall(undefined, tool, Object.fromEntries(given), stamp);
      }
    }
    const { prompt, completion, cached } = asRecord(metrics.tokens);
    this.work.used({
      input: metrics.inputTokens ?? prompt,
      output: metrics.outputTokens ?? completion,
      cached: metrics.cacheReadTokens ?? cached,
      cacheWritten: metrics.cacheWriteTokens,
      cost: metrics.cost,
      model: stamp.model,
    });
  }

  private addCall(id: string | undefined, name: string, input: Loose, stamp: Stamp): void {
    this.names.set(id, name);
    const words = SPEAKING.get(name);
    if (words) return void this.say('assistant', asText(input[words]), stamp);
    const replacements = (asText(input.diff) ?? '').matchAll(REPLACEMENT);
    const edits = Array.from(replacements, ([, old_text, new_text]) => ({ old_text, new_text }));
    this.work.call({ id, name, input: edits.length > 0 ? { path: input.path, edits } : input });
  }

  private addPrompt(blocks: Loose[], stamp: Stamp): void {
    const typed: string[] = [];
    const plain: string[] = [];
    let isPlain = true;
    /** The tool whose result the next text is, where results are text. */
    let answering: string | undefined;
    for (const block of blocks) {
      const isResult = block.type === 'tool_result';
      const id = isResult ? asText(block.tool_use_id) : undefined;
      if (isResult) [answering, isPlain] = [this.names.get(id) ?? 'unknown', false];
      for (const whole of blockTexts(isResult ? block.content : [block])) {
        const [heading = '', name = answering] = RESULT_HEADING.exec(whole) ?? [];
        const text = withoutTags(whole.slice(heading.length), [
          'explicit_instructions',
          'mode_notice',
        ]).trim();
        answering = text ? undefined : name;
        isPlain &&= !heading && !NOTICE.test(text);
        const isOutput = name !== undefined && !SPEAKING.has(name);
        const words = typedIn(text, isOutput);
        if (words !== undefined) typed.push(words);
        else if (!name) plain.push(text);
        if (isOutput && !isResult && text)
          this.work.result(undefined, { output: text, failed: FAILURE.test(text) });
        if (!name && NOTICE.test(text)) this.found.cwd ??= WORKING_FOLDER.exec(text)?.[1];
      }
      if (!isResult) continue;
      answering = undefined;
      this.work.result(id, resultIn(block));
    }
    this.say('user', (typed.length === 0 && isPlain ? plain : typed).join('\n\n'), stamp);
  }
}

/** The files that a prompt mentions follow its tag, and a file that was read may have such a tag itself. */
function typedIn(text: string, isOutput: boolean): string | undefined {
  const bare = text.replace(/^<explicit_instructions[^>]*>.*?<\/explicit_instructions>\s*/s, '');
  const isIntroduced = INTRODUCTION.test(bare);
  const found = isIntroduced || (!isOutput && bare.startsWith('<')) ? TYPED.exec(bare) : null;
  if (!found || (found.index > 0 && !isIntroduced)) return undefined;
  const [, tag, command, words = ''] = found;
  return tag === 'user_command' ? `/${command} ${words}` : words.trim();
}

/** The command line's tools each take a list, and answer for every item. */
function resultIn({ content, is_error }: Loose): ToolResult {
  const parsed =
    typeof content === 'string' && content.startsWith('{') && attempt(() => JSON.parse(content))[1];
  const items = asRecords(parsed ? [parsed] : content).filter((item) => 'success' in item);
  const texts = items.flatMap(({ result, error }) => [result, error].flatMap((each) => asText(each) ?? []));
  const output = (items.length > 0 ? texts : blockTexts(content)).join('\n').replace(RESULT_HEADING, '');
  const failed = is_error === true || items.some(({ success }) => !success) || FAILURE.test(output);
  return { output, failed };
}
