import { asList, asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { isChange, type Keep } from '#shared/chat/actions';
import { asTime } from '../reading/times';
import { type AgentFormat, editorFolder, folderAt } from './agent-format';
import type { Session, SessionLog } from './session';
import { type Deed, deedsOf } from './tool-kinds';
import { TurnLog } from './turn-log';
import { asCount, type ToolCall } from './work';

const [SET, APPEND, REMOVE] = [1, 2, 3];
/** While a reply is put together, these stand around the number of a part that is an edit, or another tool's. */
const [EDIT, TOOL] = ['\ue000', '\ue001'];
const MARK = /[\ue000\ue001](\d+)[\ue000\ue001]/;
/** An edit is shown in a code block that has no text. */
const FENCED_EDITS = /`{3,}[\w+#-]*\s*((?:\ue000\d+\ue000\s*)+)(?:`{3,}|$)/g;
/** Their edits are parts of their own. */
const EDITING_TOOL = /replaceString|applyPatch|insertEdit|createFile|editFile/i;
/** Its numbers for a call that the person denied, and for one that they skipped. */
const REFUSALS: unknown[] = [0, 5];

export const vsCodeCopilot: AgentFormat = {
  agent: 'vscode-copilot',
  isOwn: (record) =>
    [record, asRecord(record.v)].some(
      ({ requests, responderUsername, initialLocation }) =>
        Array.isArray(requests) &&
        (Boolean(responderUsername ?? initialLocation) ||
          asRecords(requests).some((each) => each.message && each.response)),
    ),
  isOwnOpening: (head) =>
    /"requests":\s*\[/.test(head) && /"(?:responderUsername|initialLocation|variableData)":/.test(head),
  newLog: (path, keep) => new ReplayedLog(path, keep),
  companion: {
    pathFor: () => '../workspace.json',
    factsIn: (value) => ({ cwd: folderAt(asRecord(value).folder) }),
  },

  defaultRoot: () => editorFolder('Code'),
  otherRoots: () => ['Code - Insiders', 'VSCodium'].map(editorFolder),
  folders: /^(workspaceStorage(\/[^/]+(\/chatSessions)?)?|globalStorage(\/emptyWindowChatSessions)?)$/,
  transcripts:
    /^(workspaceStorage\/[^/]+\/chatSessions|globalStorage\/emptyWindowChatSessions)\/[^/]+\.jsonl?$/,
  // Its list of chats is the workspace's.
  resume: () => 'code .',
  connect: ({ command, args }) => ({
    file: 'mcp.json, which “MCP: Open User Configuration” opens',
    line: JSON.stringify({ servers: { backscroll: { type: 'stdio', command, args } } }, null, 2),
  }),
};

/** A chat is one document, or a log of changes to one. */
class ReplayedLog implements SessionLog {
  private state: Loose = {};

  constructor(
    private readonly path: string,
    private readonly keep?: Keep,
  ) {}

  add(record: Loose): boolean {
    const { k, v, i } = record;
    const kind = Number(asText(record.kind) ?? asCount(record.kind));
    if (!k && asRecord(v ?? record).requests) {
      this.state = asRecord(v ?? record);
      return true;
    }
    const keys = asList(k);
    const key = keys.at(-1) as string;
    const holder = keys.slice(0, -1).reduce(fieldOf, this.state);
    // A draft is saved as it is typed.
    if (keys[0] === 'inputState' || !isPlace(holder, key)) return false;
    if (kind === SET || kind === REMOVE) holder[key] = v;
    if (kind === APPEND) holder[key] = [...asList(holder[key]).slice(0, asCount(i)), ...asList(v)];
    return true;
  }

  session(): Session {
    const log = new ChatLog(this.path, this.keep);
    log.add(this.state);
    return log.session();
  }
}

const isPlace = (holder: unknown, key: unknown): holder is Loose =>
  Array.isArray(holder)
    ? typeof key === 'number' && key <= holder.length
    : isRecord(holder) && typeof key === 'string' && !(key in Object.prototype);

const fieldOf = (holder: unknown, key: unknown): unknown =>
  isPlace(holder, key) ? holder[key as string] : undefined;

class ChatLog extends TurnLog {
  add({ sessionId, customTitle, creationDate, requests }: Loose): boolean {
    Object.assign(this.found, {
      id: asText(sessionId),
      title: asText(customTitle),
      date: asTime(creationDate),
    });
    for (const request of asRecords(requests)) this.addExchange(request);
    return true;
  }

  private addExchange({ requestId, message, response, timestamp, modelId, result, ...more }: Loose): void {
    const id = asText(requestId);
    const time = asTime(timestamp);
    const model = asText(modelId)?.replace(/^copilot\//, '');
    if (!more.isSystemInitiated) this.say('user', asText(asRecord(message).text ?? message), { id, time });

    const parts = asRecords(response);
    const base = asRecord(parts.find(({ baseUri }) => baseUri)?.baseUri);
    this.found.cwd ??= base.scheme === 'file' ? folderAt(base.path) : undefined;
    const metadata = asRecord(asRecord(result).metadata);
    const asked = asRecords(metadata.toolCallRounds)
      .flatMap(({ toolCalls }) => asRecords(toolCalls))
      .flatMap(({ name, arguments: input }) =>
        this.work.isKept ? deedsOf({ name: asText(name) ?? '', input }).filter(isChange) : [],
      );
    const pieces = parts.map(pieceOf).join('').replace(FENCED_EDITS, '$1').split(MARK);
    for (const [at, piece] of pieces.entries()) {
      if (at % 2 === 0) this.say('assistant', piece, { id: id && `${id} reply`, time, model });
      const call = at % 2 === 1 && this.work.isKept && callIn(parts[Number(piece)] ?? {}, asked);
      if (call) this.work.call({ ...call, id: call.id ?? `${id} ${piece}` });
    }
    const { promptTokens, completionTokens, outputTokens } = {
      ...metadata,
      ...asRecord(asRecord(result).usage),
    };
    this.work.used({ input: promptTokens, output: completionTokens ?? outputTokens, model });
  }
}

function pieceOf({ kind, value, content, inlineReference, name }: Loose, at: number): string {
  if (kind === 'textEditGroup' || kind === 'notebookEditGroup') return EDIT + at + EDIT;
  if (kind === 'toolInvocationSerialized') return TOOL + at + TOOL;
  if (kind === 'inlineReference') {
    const target = asRecord(inlineReference);
    const label = asText(name ?? target.name) ?? pathOf(target.uri ?? target)?.replace(/.*\//, '');
    return label ? `\`${label}\`` : '';
  }
  const isText = kind === undefined || kind === 'markdownContent' || kind === 'markdownVuln';
  return (isText && asText(value ?? asRecord(content).value)?.replace(/[\ue000\ue001]/g, '')) || '';
}

const pathOf = (uri: unknown): string | undefined => asText(asRecord(uri).path);

/** On Windows an address has `/c:/shop` where the model wrote `c:\shop`. */
const fileAt = (path: unknown): string | undefined => folderAt(path)?.replaceAll('\\', '/');

/** A part says what was shown of a call. The model's own calls, which are listed apart, say what an edit changed. */
function callIn(part: Loose, asked: Deed[]): ToolCall | undefined {
  const path = fileAt(pathOf(part.uri));
  if (path) {
    const at = asked.findIndex(({ target }) => fileAt(target) === path);
    const [{ kind = 'edit', diff = undefined } = {}] = at < 0 ? [] : asked.splice(at, 1);
    return { name: kind, input: { path }, result: { diff: diff?.replace(/^(?!@@)/, '@@\n') } };
  }
  const name = asText(part.toolId) ?? '';
  if (EDITING_TOOL.test(name)) return undefined;
  const shown = asRecord(part.invocationMessage);
  const { command, commandLine, terminalCommandState, terminalCommandOutput } = asRecord(
    part.toolSpecificData,
  );
  const { userEdited, original } = asRecord(commandLine);
  const input = {
    command: userEdited ?? original ?? command,
    path: fileAt(pathOf(Object.values(asRecord(shown.uris))[0])),
    query: /`(.+?)`/.exec(asText(shown.value) ?? '')?.[1],
  };
  const isRefused = part.isConfirmed === false || REFUSALS.includes(asRecord(part.isConfirmed).type);
  const result = {
    failed: asRecord(part.resultDetails).isError === true || isRefused,
    exit: asCount(asRecord(terminalCommandState).exitCode),
    output: asText(asRecord(terminalCommandOutput).text),
  };
  return { id: asText(part.toolCallId), name, input, result: part.isComplete === false ? undefined : result };
}
