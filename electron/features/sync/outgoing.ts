import { attempt, isEqual, once } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { Chat } from '#shared/chat/schema';
import { chatFileText, encodeChat } from '../../store/chats/codec';
import { FORMAT } from '../../store/chats/new-chat';
import { newChatPath, readChatFile } from '../../store/library/chat-file';
import { loadChat } from '../../store/library/index-files';
import { MARKER } from '../../store/library/location';
import {
  attachmentsOf,
  FILE_FOLDERS,
  isFilePath,
  readOwnFile,
  recordedId,
  recordPath,
  stampIn,
} from '../../store/library/own-files';
import { trashPath } from '../../store/library/trash-files';
import { parseRecord } from './records';
import { blobId } from './repository';
import {
  chatStamps,
  filesUnder,
  isMerged,
  leave,
  orLeave,
  type Round,
  readRemote,
  remoteChat,
  twinFinder,
} from './round';
import { findingsOf, newSecrets, textsIn, textsOfFile } from './secrets';
import { forgetOldVersions } from './tidy-history';

/** Another version may write the same fields in another order, and the two would undo each other for ever. */
function isSameJson(ours: Buffer, theirs?: Buffer): boolean {
  return !!theirs && isEqual(JSON.parse(ours.toString()), attempt(() => JSON.parse(theirs.toString()))[1]);
}

/** Gathers what the remote lacks, and enters it in the ledger as if it had been pushed. */
export class Outgoing {
  /** By path: the new content, or null to remove it. */
  readonly changes = new Map<string, string | null>();
  /** The chats and files that those changes belong to. */
  readonly places = new Set<string>();
  private readonly remoteAttachments = once(() =>
    Map.groupBy(this.round.tree.keys(), (path) => /^attachments\/(\w+)\//.exec(path)?.[1]),
  );

  constructor(
    private readonly round: Round,
    private readonly allowed: Set<string>,
  ) {}

  async gather(): Promise<void> {
    const { round } = this;
    const { library, ledger, tree } = round;
    const pathsByChat = ledger.pathsByChat();
    const live = chatStamps(library);
    const local = [...FILE_FOLDERS, 'deleted'].flatMap((folder) => filesUnder(round, folder));
    const recorded = local.flatMap((path) => recordedId(path) ?? []);
    for (const id of new Set([...live.keys(), ...pathsByChat.keys(), ...recorded])) {
      const [stamp, paths = []] = [live.get(id), pathsByChat.get(id)];
      if (stamp && stamp === ledger.stamps.get(id) && paths.length === 1) continue;
      if (![...paths, recordPath(id)].every((path) => isMerged(round, path))) continue;
      await orLeave(round, `Chat ${id}`, async () => {
        if (!stamp) return this.deletion(id, paths);
        await this.chat(loadChat(library, id)?.chat, paths);
        ledger.stamps.set(id, stamp);
      });
    }

    for (const path of local)
      if (!path.startsWith('deleted/') && !isFilePath(path))
        leave(round, path, 'Its name would not work on every system.');
    // A file keeps the spelling that the remote has for it, or it would be there twice.
    const twinOf = twinFinder(round);
    for (const path of new Set([...ledger.seen.keys(), ...local.filter((each) => !twinOf(each))])) {
      if ((isFilePath(path) || recordedId(path)) && isMerged(round, path))
        await orLeave(round, path, () => this.file(path));
    }

    for (const { path, problem } of library.index.unreadableFiles())
      if (path.startsWith('chats/')) leave(round, path, problem);
    if (this.changes.size > 0 && !tree.has(MARKER))
      await this.put(MARKER, Buffer.from(`${JSON.stringify({ format: FORMAT })}\n`));
  }

  private async chat(chat: Chat | undefined, paths: string[]): Promise<void> {
    const { library, ledger, tree } = this.round;
    if (!chat) throw coded('chatFileUnread');
    const { id } = chat;
    const [path = this.freePath(chat), ...copies] = paths;
    const bytes = Buffer.from(chatFileText(chat));
    const before = this.changes.size;
    const differs = blobId(bytes) !== tree.get(path);
    const theirs = differs ? await this.remoteFiles(paths) : new Map();
    const isChanged = differs && !isSameJson(bytes, theirs.get(path));
    if (isChanged) {
      const pushed = [...theirs].map((file) => encodeChat(remoteChat(...file)));
      if (pushed.some(({ keep }) => keep !== chat.keep)) forgetOldVersions(this.round.git.folder);
      await this.check(id, chat.title, textsIn(encodeChat(chat)), textsIn(pushed));
    }
    for (const attachment of attachmentsOf(chat)) {
      const file = tree.has(attachment) ? undefined : readOwnFile(library, attachment);
      if (!file) continue;
      await this.check(id, chat.title, textsOfFile(attachment, file.bytes), []);
      await this.put(attachment, file.bytes);
    }
    if (isChanged) ledger.see(path, await this.put(path, bytes));
    for (const copy of copies) this.remove(copy);
    ledger.chatAt.set(path, id);
    if (this.changes.size > before) this.places.add(id);
  }

  private async deletion(id: string, paths: string[]): Promise<void> {
    const { library, ledger } = this.round;
    const path = recordPath(id);
    const record = stampIn(library, path) !== ledger.stamps.get(path) && readOwnFile(library, path);
    if (!record) return;
    if (parseRecord(record.bytes).capped) {
      // The other computers still get whatever was new in it.
      const chat = readChatFile(library, trashPath(id))?.chat;
      if (chat) await this.chat({ ...chat, id }, paths);
      if (!this.round.tree.has(path)) ledger.stamps.set(path, record.stamp);
      return;
    }
    for (const file of [...paths, ...(this.remoteAttachments().get(id) ?? [])]) {
      this.remove(file);
      this.places.add(id);
    }
  }

  private async file(path: string): Promise<void> {
    const { library, ledger, tree } = this.round;
    if (stampIn(library, path) === ledger.stamps.get(path)) return;
    const file = readOwnFile(library, path);
    if ((file && blobId(file.bytes)) !== tree.get(path)) {
      const id = recordedId(path);
      if (file && !id) {
        const pushed = textsOfFile(path, await readRemote(this.round, path));
        await this.check(path, path, textsOfFile(path, file.bytes), pushed);
      }
      // The other machines would stumble over a damaged record, and a cap is this one's own affair.
      const isCapped = file && id && parseRecord(file.bytes).capped;
      if (isCapped && !tree.has(path)) return;
      if (file && !isCapped) ledger.see(path, await this.put(path, file.bytes));
      else this.remove(path);
      this.places.add(id ?? path);
    }
    if (file) ledger.stamps.set(path, file.stamp);
    else ledger.stamps.delete(path);
  }

  /** A file there that we cannot read keeps its place. */
  private freePath(chat: Chat): string {
    const usual = newChatPath(chat);
    let path = usual;
    for (let copy = 2; this.round.tree.has(path); copy++) path = usual.replace(/\.json$/, `_${copy}.json`);
    return path;
  }

  private async remoteFiles(paths: string[]): Promise<Map<string, Buffer | undefined>> {
    const files = new Map<string, Buffer | undefined>();
    for (const path of paths) files.set(path, await readRemote(this.round, path));
    return files;
  }

  private async check(place: string, label: string, texts: string[], pushed: string[]): Promise<void> {
    for (const finding of await findingsOf(place, label, await newSecrets(texts, pushed))) {
      if (!this.allowed.has(finding.id)) this.round.result.secrets.push(finding);
    }
  }

  /** After a secret is found nothing more is stored, so git never holds it. */
  private async put(path: string, bytes: Buffer): Promise<string> {
    const blob = blobId(bytes);
    if (this.round.result.secrets.length === 0) await this.round.git.add(bytes);
    this.changes.set(path, blob);
    return blob;
  }

  private remove(path: string): void {
    this.changes.set(path, null);
    this.round.ledger.see(path, undefined);
  }
}
