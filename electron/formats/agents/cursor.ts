import { basename, dirname, join, sep } from 'node:path';
import { attempt } from 'es-toolkit';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { entriesOf, pathKey } from '../../system/files';
import { asKeyword } from '../reading/times';
import { type AgentFormat, homeFolder, mcpServersJson, type Place } from './agent-format';
import { recordsInText, TEXT_OPENING } from './cursor-text';
import { blockTexts, insideTag, joined } from './message-text';
import { TurnLog } from './turn-log';

const ID_IN_PATH =
  /(?:agent-transcripts[\\/](?:.*[\\/])?([\w-]+)|([0-9a-f]{8}-[0-9a-f-]{27}))\.(?:jsonl|txt)$/;
/** It stands for the model's thinking. */
const THINKING = /(?:^|\s)\[REDACTED\]\s*$/;

export const cursor: AgentFormat = {
  agent: 'cursor',
  isOwn: (record) => 'role' in record && !('type' in record) && 'content' in asRecord(record.message),
  isOwnOpening: (head) => /^[\s[]*\{\s*"role":\s*"user",\s*"message":\s*\{\s*"content":/.test(head),
  newLog: (path, keep) => new CursorLog(path, keep),
  asText: { opening: TEXT_OPENING, records: recordsInText },

  defaultRoot: () => homeFolder('.cursor'),
  folders: /^projects(\/[^/]+(\/agent-transcripts(\/[^/.]+)?)?)?$/,
  transcripts: /^projects\/[^/]+\/agent-transcripts\/([^/]+\/)?[^/]+\.(jsonl|txt)$/,
  folderOf,
  resume: (id) => `cursor-agent --resume ${id}`,
  connect: (server) => ({ file: '~/.cursor/mcp.json', line: mcpServersJson(server) }),
};

class CursorLog extends TurnLog {
  add({ role: speaker, message }: Loose): boolean {
    const role = asKeyword(speaker);
    const [, inPlace, named] = ID_IN_PATH.exec(this.path) ?? [];
    const { content } = asRecord(message);
    const text = joined(blockTexts(content));
    if (role !== 'user' && role !== 'assistant') return false;
    this.found.id = inPlace ?? named;
    this.found.isSubagent = /[\\/]subagents[\\/][^\\/]+$/.test(this.path);
    if (role === 'user') {
      // Files, rules and the state of the editor come in tags of their own.
      const start = text.search(/(?:^|\n|>)[ \t]*<user_query>/);
      const query = start < 0 ? undefined : insideTag(text.slice(start), 'user_query');
      const time = insideTag(text, 'timestamp')?.replace(/^\w+, |[()]/g, '');
      this.say(role, query ?? (/^<\w+_\w+>/.test(text) ? '' : text), { time });
      return true;
    }
    this.say(role, text.replace(THINKING, ''));
    // It keeps no results, so nothing tells of a failure.
    for (const { type, id, name, input } of asRecords(content))
      if (type === 'tool_use')
        this.work.call({ id: asText(id), name: asText(name) ?? '', input, result: {} });
    return true;
  }
}

/** Cursor's own folder for a project is named after the project's path, with dashes for all but letters and digits. */
const slugOf = (path: string): string =>
  path
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');

function folderOf(transcript: string, leftOut: string[]): Place {
  const end = transcript.lastIndexOf(`${sep}agent-transcripts${sep}`);
  if (end < 0) return { folder: dirname(transcript), isProject: false };
  const own = transcript.slice(0, end);
  const slug = slugOf(basename(own));
  const leadsThere = (path: string): boolean => `${slug}-`.startsWith(`${slugOf(path)}-`);
  const under = (folder: string): string[] =>
    (attempt(() => entriesOf(folder))[1] ?? [])
      .map(({ name }) => join(folder, name))
      .filter((path) => slugOf(path) !== slugOf(folder) && leadsThere(path))
      .flatMap((path) => (slugOf(path) === slug ? path : under(path)));
  const found = under(process.platform === 'win32' ? `${slug.charAt(0).toUpperCase()}:\\` : '/');
  const isLeftOut = (path: string): boolean =>
    leftOut.some((each) => pathKey(path + sep).startsWith(pathKey(each + sep)));
  const folder =
    leftOut.find((path) => slugOf(path) === slug) ??
    found.find(isLeftOut) ??
    found[0] ??
    leftOut.find(leadsThere);
  return { folder: folder ?? own, isProject: folder !== undefined };
}
