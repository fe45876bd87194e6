import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import type { KeptFile } from '#shared/chat/schema';
import { type RequestChat, type Section, section } from '#shared/context/sections';
import { estimateTokens } from '#shared/context/tokens';
import type { KeptFileState } from '#shared/ipc/context';
import type { ModelInfo } from '#shared/models/model';
import type { ProjectContext } from '../../../store/projects/projects';
import { writeDurably } from '../../../system/files';
import { hashOf, randomId } from '../../../system/hash';
import { expandTilde, type Home } from '../../../system/home';
import { type Contents, fileBlock, KeptReader, type ReadDocument, type Text } from './read-kept';

/** For a model whose size is not known. */
const USUAL_WINDOW = 32_000;
/** A project's files take at most a third of the window whole, and a sixth as passages. */
const MOST_WHOLE_TOKENS = 50_000;
const MOST_PASSAGE_TOKENS = 6000;

type ReadFile = KeptFileState & Contents;

/**
 * The files that chats and projects keep in context. The library names them, but only this machine knows which
 * may be read. It confirms a path together with its entry's random key, so no other entry gains by naming it.
 */
export class KeptFiles {
  private readonly folder: string;
  private readonly reader: KeptReader;
  /** For temporary chats. */
  private readonly confirmedForNow = new Set<string>();

  constructor(
    home: Home,
    private readonly ofProject: (project: string) => Promise<ProjectContext> | ProjectContext,
    readDocument: ReadDocument,
  ) {
    this.folder = join(home.config, 'confirmed-files');
    this.reader = new KeptReader(readDocument);
  }

  async confirm(
    { path: typed, key = randomId() }: KeptFile,
    isTemporary: boolean,
    owner: KeptFileState['owner'] = 'chat',
  ): Promise<KeptFile> {
    const path = expandTilde(typed);
    await this.reader.read(path, owner === 'project').catch((error) => {
      throw coded('cannotKeepFile', { path, reason: errorMessage(error) });
    });
    if (isTemporary) this.confirmedForNow.add(hashOf(key, path));
    else await writeDurably(join(this.folder, hashOf(key, path)), path);
    return { path, key };
  }

  async list(chat: RequestChat): Promise<KeptFileState[]> {
    return (await this.read(chat)).files.map(({ texts, leftOut, ...file }) => file);
  }

  /** The project's instructions, and the files. Those of the project's that do not fit are searched for `prompts`. */
  async sections(chat: RequestChat, model?: ModelInfo, prompts: string[] = []): Promise<Section[]> {
    const { instructions, files: all } = await this.read(chat);
    // A file that both the chat and its project keep is sent once.
    const best = new Map<string, ReadFile>();
    for (const file of all) {
      const name = file.document ?? file.path;
      if (file.isConfirmed || !best.has(name)) best.set(name, file);
    }
    const files = [...best.values()];
    const window = model?.contextWindow ?? USUAL_WINDOW;
    let room = Math.min(MOST_WHOLE_TOKENS, window / 3);
    const tooLarge = files
      .filter(({ owner }) => owner === 'project')
      .sort((a, b) => a.tokens - b.tokens)
      .filter(({ tokens }) => {
        room -= tokens;
        return room < 0;
      });
    return [
      ...(instructions.trim() ? [section('system', 'Project instructions', instructions)] : []),
      ...files.filter((file) => !tooLarge.includes(file)).map(wholeSection),
      ...(await searchedSections(tooLarge, prompts, Math.min(MOST_PASSAGE_TOKENS, window / 6))),
    ];
  }

  private async read({
    project,
    settings,
  }: RequestChat): Promise<{ instructions: string; files: ReadFile[] }> {
    const shared = project ? await this.ofProject(project) : undefined;
    const documents = (shared?.documents ?? []).map(({ id, name: path, text }): ReadFile => {
      const tokens = estimateTokens(text);
      const file = { path, document: id, owner: 'project' as const, isConfirmed: true, tokens, leftOut: 0 };
      return {
        ...file,
        texts: [{ path, text, tokens }],
        ...(!text && { problem: coded('keptFileMissing').message }),
      };
    });
    const files = await Promise.all([
      ...(shared?.files ?? []).map((file) => this.readOne(file, 'project')),
      ...(settings?.files ?? []).map((file) => this.readOne(file, 'chat')),
    ]);
    return { instructions: shared?.instructions ?? '', files: [...documents, ...files] };
  }

  private async readOne({ path, key }: KeptFile, owner: KeptFileState['owner']): Promise<ReadFile> {
    const isConfirmed = this.isConfirmed({ path, key });
    const unread = { path, key, owner, isConfirmed, tokens: 0, texts: [], leftOut: 0 };
    if (!isConfirmed) return unread;
    try {
      const contents = await this.reader.read(path, owner === 'project');
      const wrapping = sumBy(contents.texts, ({ path }) => estimateTokens(fileBlock({ path, text: '' })));
      return { ...unread, ...contents, tokens: wrapping + sumBy(contents.texts, ({ tokens }) => tokens) };
    } catch (error) {
      return { ...unread, problem: errorMessage(error) };
    }
  }

  private isConfirmed({ path, key }: KeptFile): boolean {
    if (!key) return false;
    return this.confirmedForNow.has(hashOf(key, path)) || existsSync(join(this.folder, hashOf(key, path)));
  }
}

const aboutLeftOut = ({ leftOut }: Contents): string =>
  leftOut > 0 ? `${plural(leftOut, 'file')} in it could not be read as text.` : '';

function wholeSection(file: ReadFile): Section {
  const { path, isConfirmed, problem, texts } = file;
  if (!isConfirmed) return section('file', path, '', 'Not read until you confirm it');
  if (!problem)
    return section('file', path, texts.map((each) => fileBlock(each)).join('\n\n'), aboutLeftOut(file));
  return {
    ...section('file', path, ''),
    problem: `${path} is kept in context, and cannot be read. ${problem} Mend it, or remove it under /files.`,
  };
}

async function searchedSections(files: ReadFile[], prompts: string[], room: number): Promise<Section[]> {
  if (files.length === 0) return [];
  const { bestPassages } = await import('./file-search');
  const texts = files.flatMap((file) => file.texts);
  const found = await bestPassages(texts, prompts, room);
  return files.map((file) => {
    const own = new Set<Text>(file.texts);
    const passages = found.filter(({ source }) => own.has(source));
    const detail = `Too large to send whole, so searched: ${plural(passages.length, 'passage')}. ${aboutLeftOut(file)}`;
    return section(
      'file',
      file.path,
      passages.map((each) => fileBlock(each, true)).join('\n\n'),
      detail.trim(),
    );
  });
}
