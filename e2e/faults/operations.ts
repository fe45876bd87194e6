// What a process may be doing when it is killed. Each runs over and over, on the real library code.

import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backUpNow } from '../../electron/features/backup/daily';
import { capturePass } from '../../electron/features/capture/pass';
import { enableCapture, trimToLevel } from '../../electron/features/capture/switches';
import { compact } from '../../electron/features/chat/compact';
import { importPaths } from '../../electron/features/import/import-paths';
import { meaningOf } from '../../electron/features/meaning/meaning';
import { applyPromotion } from '../../electron/features/memory/promote';
import { Drafts } from '../../electron/features/prompts/drafts';
import { recordPrompt } from '../../electron/features/prompts/history';
import { movePresets } from '../../electron/features/prompts/presets';
import { setRemote, sync } from '../../electron/features/sync/sync';
import { claude, jsonl } from '../../electron/formats/agents/test-support';
import { chatgptConversation } from '../../electron/formats/test-support';
import { openLibraryAt } from '../../electron/hosts/library';
import { Models } from '../../electron/models/models';
import { SpendLog } from '../../electron/models/spend-log';
import { search } from '../../electron/search/search';
import { chooseBackupFolder } from '../../electron/store/backups/backup-places';
import { newChat } from '../../electron/store/chats/new-chat';
import { listChats } from '../../electron/store/index/list';
import { storeAttachment } from '../../electron/store/library/attachments';
import { emptyTrash } from '../../electron/store/library/erase';
import type { Library } from '../../electron/store/library/library';
import { moveLibrary } from '../../electron/store/library/move';
import { createChat, editChat, readChat } from '../../electron/store/library/save';
import { DIMENSIONS } from '../../electron/store/meaning/vectors';
import { changeSavedPrompt } from '../../electron/store/notes/saved-prompts';
import { addLogEntries } from '../../electron/store/privacy/daily-log';
import { setProjectPrivate } from '../../electron/store/privacy/mark-private';
import { addDocument } from '../../electron/store/projects/project-files';
import { saveInstructions } from '../../electron/store/projects/projects';
import { createProject, deleteProject, renameProject } from '../../electron/store/projects/reorganise';
import { attachReply, removeCheckpoint, writeCheckpoint } from '../../electron/store/replies/checkpoints';
import { deleteChats, restoreChats, trashedIds } from '../../electron/store/trash/trash';
import { makeFolder, writeDurably } from '../../electron/system/files';
import { randomId } from '../../electron/system/hash';
import { findHome, settingsPath } from '../../electron/system/home';
import type { Claim } from './claims';

export interface Scene {
  library: Library;
  /** The user's own folder. */
  folder: string;
  /** A word that has not been used before. */
  word(): string;
  /** Says what must hold from now on. Call it only once the product has reported success. */
  claim(...claim: Claim): void;
}

async function say(library: Library, chat: string, content: string, fields = {}) {
  const message = {
    id: randomId(),
    role: 'user' as const,
    content,
    time: new Date().toISOString(),
    ...fields,
  };
  await editChat(library, chat, [{ type: 'prompt', message }]);
  return message.id;
}

async function start(library: Library, text: string, fields = {}) {
  const chat = { ...newChat('A chat'), ...fields };
  await createChat(library, chat);
  await say(library, chat.id, text);
  return chat.id;
}

async function someChat({ library, word }: Scene) {
  const rows = listChats(library.index, {}, 0, 8);
  return rows[Math.floor(Math.random() * rows.length)]?.id ?? start(library, word());
}

async function restore({ library, claim }: Scene, ids: string[]) {
  for (const id of ids) claim('place', id, 'either');
  await restoreChats(library, ids);
  for (const id of ids) claim('place', id, 'chats');
}

function modelSaying(content: string) {
  const provider = {
    id: 'local',
    name: 'Local',
    kind: 'compatible' as const,
    baseUrl: 'http://127.0.0.1/v1',
  };
  const answer = {
    data: [{ id: 'small' }],
    choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }],
  };
  return new Models(
    () => ({ provider, key: '', fetch: async () => Response.json(answer) }),
    () => ({}),
  );
}

function assertNone(problems: unknown[]) {
  if (problems.some(Boolean)) throw new Error(JSON.stringify(problems));
}

/** What is stored matters here, and not what it means. */
function embedAll(library: Library) {
  const embed = async () => Float32Array.from({ length: DIMENSIONS }, () => Math.random() - 0.5);
  return meaningOf(library, { embed }).embedLibrary({ threads: 2, signal: new AbortController().signal });
}

async function backUp({ library, folder }: Scene) {
  await chooseBackupFolder(library, join(folder, 'drives', 'spare'));
  await backUpNow(library);
}

/** Spreads a chat's words to wherever they can go, and erases it. */
async function erase(scene: Scene, meanwhile?: () => Promise<void>) {
  const { library, word, claim } = scene;
  await restore(scene, trashedIds(library));
  const text = `doomed${word()}`;
  const id = await start(library, text);
  claim('doomed', text, id);
  await storeAttachment(library, id, 'a.txt', Buffer.from(text));
  await recordPrompt(library.home, text, id);
  const drafts = new Drafts(library.home, (error) => assertNone([error]));
  drafts.set(id, { text });
  await drafts.flush();
  await embedAll(library);
  await meanwhile?.();
  await deleteChats(library, [id]);
  await emptyTrash(library);
  claim('erased', text, id);
}

export const OPERATIONS: Record<string, (scene: Scene) => Promise<void>> = {
  async saving(scene) {
    const { library, word, claim } = scene;
    const [chat, text] = [await someChat(scene), word()];
    const file = await storeAttachment(library, chat, 'a.txt', Buffer.from(text));
    await say(library, chat, text, { attachments: [{ name: 'a.txt', media_type: 'text/plain', file }] });
    claim('said', text);
    await recordPrompt(library.home, text, chat);
  },

  async streaming(scene) {
    const { library, word, claim } = scene;
    const chat = await someChat(scene);
    const parent = await say(library, chat, word());
    const message = { id: randomId(), parent, role: 'assistant' as const, content: '' };
    for (let second = 0; second < 4; second++) {
      const text = word();
      message.content += ` ${text}`;
      await writeCheckpoint(library, { chat, message: { ...message, status: 'interrupted' } });
      claim('said', text);
    }
    await attachReply(library, { chat, message });
    await removeCheckpoint(library, { chat, message });
  },

  async importing({ library, folder, word, claim }) {
    // The same chats each time, so that most imports merge.
    const texts = Array.from({ length: 12 }, word);
    const chats = texts.map((text, n) => chatgptConversation(`imported-${n}`, 'Imported', ['Hello', text]));
    const path = join(folder, 'conversations.json');
    writeFileSync(path, JSON.stringify(chats));
    const { report } = await importPaths(library, [path]);
    assertNone(report.failed);
    if (report.skipped === 0) for (const text of texts) claim('said', text);
  },

  async capturing({ library, folder, word, claim }) {
    const [project, text] = [join(folder, '.claude/projects/shop'), word()];
    mkdirSync(project, { recursive: true });
    await enableCapture(library, 'claude-code');
    const lines = [claude.user(text, { uuid: word() }), claude.reply('Done.', { uuid: word() })];
    appendFileSync(join(project, 'session.jsonl'), `\n${jsonl(...lines)}`);
    const { failed, skipped } = await capturePass(library);
    assertNone(failed);
    if (skipped === 0) claim('said', text);
  },

  async compacting({ library, word, claim }) {
    const id = await start(library, word());
    for (const _ of [1, 2, 3]) await say(library, id, `${word()} ${'and so on '.repeat(300)}`);
    const text = word();
    const store = {
      leaveTrace: async (_, work) => work(),
      edit: (chat, edits) => editChat(library, chat, edits),
    };
    await compact(
      { store, models: modelSaying(text), spendLog: new SpendLog(library.home) },
      await readChat(library, id),
      {
        model: { provider: 'local', model: 'small' },
        fixed: 0,
        signal: new AbortController().signal,
        note: () => addLogEntries(library, { chat: id, provider: 'local', texts: [word()] }),
        onProgress() {},
      },
    );
    claim('summarised', text);
  },

  async promoting(scene) {
    const summary = scene.word();
    // A new chat, since a private one writes no memory.
    const chat = await start(scene.library, scene.word());
    await applyPromotion(scene.library, { chat, to: 'memory', summary });
    scene.claim('remembered', summary);
  },

  async deleting(scene) {
    const { library, claim } = scene;
    const id = await someChat(scene);
    claim('place', id, 'either');
    await deleteChats(library, [id]);
    claim('place', id, 'trash');
    await restore(scene, trashedIds(library));
  },

  erasing: (scene) => erase(scene),

  erasingBackups: (scene) => erase(scene, () => backUp(scene)),

  async backingUp(scene) {
    const text = scene.word();
    await start(scene.library, text);
    scene.claim('said', text);
    await backUp(scene);
    scene.claim('backedUp', text);
  },

  async renaming({ library, word, claim }) {
    async function project() {
      const [name, instructions, text] = [await createProject(library, word()), word(), word()];
      await saveInstructions(library, name, '', instructions);
      await library.locked((library) => addDocument(library, name, { name: 'Plan', text }));
      const chat = await start(library, word(), { project: name });
      for (const each of [instructions, text]) claim('instructed', chat, each);
      return { name, chat };
    }
    const [secret, open, name] = [await project(), await project(), word()];
    await setProjectPrivate(library, secret.name, true);
    claim('private', secret.chat);
    await renameProject(library, secret.name, name);
    const undo = await renameProject(library, name, open.name);
    await undo();

    const doomed = await createProject(library, word());
    await setProjectPrivate(library, doomed, true);
    claim('private', await start(library, word(), { project: doomed }));
    await deleteProject(library, doomed);
  },

  async embedding({ library, word, claim }) {
    const chat = await start(library, word());
    await embedAll(library);
    claim('embedded', chat);
    await say(library, chat, word());
    await embedAll(library);
  },

  async trimming(scene) {
    const { library, folder, word, claim } = scene;
    const [project, text, command] = [join(folder, '.claude/projects/work'), word(), `doomed${word()}`];
    mkdirSync(project, { recursive: true });
    const lines = [claude.user(text), ...claude.did('Bash', { command }, command), claude.reply('Done.')];
    const session = { sessionId: word() };
    const path = join(project, `${session.sessionId}.jsonl`);
    writeFileSync(path, jsonl(...lines.map((line) => ({ ...line, ...session }))));
    await enableCapture(library, 'claude-code', 'details');
    assertNone((await capturePass(library)).failed);
    assertNone([search(library.index, `ran:${command}`, {}, 1).total === 0 && 'The command was not saved.']);
    rmSync(path);
    claim('said', text);
    claim('doomed', command);
    await backUp(scene);
    await enableCapture(library, 'claude-code', 'words');
    await trimToLevel(library, 'claude-code');
    claim('erased', command);
  },

  async savingPrompts({ library, word, claim }) {
    const presets = [word(), word()].map((text) => ({ name: 'Preset', text }));
    await writeDurably(settingsPath(library.home, 'settings'), JSON.stringify({ presets }));
    for (const { text } of presets) claim('savedPrompt', text);
    await movePresets(library);

    const [before, added] = [{ name: word(), text: word() }, word()];
    await library.locked((library) => changeSavedPrompt(library, { after: before }));
    claim('savedPrompt', before.text);
    const after = { name: word(), text: `${before.text} ${added}` };
    await library.locked((library) => changeSavedPrompt(library, { before, after }));
    claim('savedPrompt', added);
  },

  async moving({ library, folder, word }) {
    const to = join(folder, 'drives', word());
    await makeFolder(to);
    await moveLibrary(library, to);
  },

  async syncing({ library, folder, word, claim }) {
    const other = await openLibraryAt(findHome(join(folder, 'other-machine')));
    const text = word();
    await start(other, text);
    for (const each of [other, library]) {
      await setRemote(each, join(folder, 'remote.git'));
      const { error, failed, secrets } = await sync(each);
      assertNone([error, ...failed, ...secrets]);
    }
    claim('said', text);
    other.close();
  },
};
