import { coded } from '#shared/base/errors';
import type { KeptFile } from '#shared/chat/schema';
import type { KeptFileState } from '#shared/ipc/context';
import { call } from '../../state/api';
import { chatSettings, saveChatSettings } from '../../state/chat-model';
import { showKeptFiles } from '../../state/layout';
import { isTemporary, openChatNow, projectOf } from '../../state/open-chat';
import { refreshSections, requestChatOf } from '../../state/sections';

type Owner = KeptFileState['owner'];

async function setKept(owner: Owner, file: KeptFile, isKept: boolean, formerPath = file.path): Promise<void> {
  const project = projectOf();
  if (owner === 'project' && project) await call('files.setForProject', { project, file, isKept });
  else {
    const files = chatSettings()?.files ?? [];
    const isSame = ({ path }: KeptFile): boolean => path === file.path || path === formerPath;
    const others = files.filter((each) => !isSame(each));
    // A confirmed file keeps its row, or the next one's Confirm button would slide under the pointer.
    const place = files.some(isSame) ? files.findIndex(isSame) : files.length;
    await saveChatSettings({ files: isKept ? others.toSpliced(place, 0, file) : others });
  }
  refreshSections();
}

/** Adds a file, or confirms one that is listed already. False if the user has left the chat meanwhile. */
export async function keepFile(
  owner: Owner,
  { path, key }: Pick<KeptFile, 'path' | 'key'>,
): Promise<boolean> {
  const { visit } = openChatNow();
  const file = await call('files.confirm', { file: { path, key }, isTemporary: isTemporary(), owner });
  if (openChatNow().visit !== visit) return false;
  await setKept(owner, file, true, path);
  return true;
}

export async function dropFile({ owner, path, document: id }: KeptFileState): Promise<void> {
  if (!id) return setKept(owner, { path }, false);
  await call('project.removeDocument', { project: projectOf() ?? '', id });
  refreshSections();
}

export async function chooseFilesToKeep(owner: Owner, kind: 'files' | 'folder' = 'files'): Promise<void> {
  const problems: string[] = [];
  for (const path of await call('files.choose', kind))
    await keepFile(owner, { path }).catch(({ message }) => problems.push(message));
  if (problems.length > 0) throw new Error(problems.join('\n'));
}

/** The /add command. */
export function addCommand(typed: string): Promise<unknown> {
  return typed ? keepFile('chat', { path: typed }) : chooseFilesToKeep('chat');
}

/** The /drop command, which takes a path or its end. */
export async function dropCommand(typed: string): Promise<void> {
  const wanted = typed.replace(/^~?[\\/]/, '');
  const files = await call('files.list', requestChatOf());
  const [file, another] = files.filter(
    ({ path }) => path === wanted || path.endsWith(`/${wanted}`) || path.endsWith(`\\${wanted}`),
  );
  if (!file) throw coded('noSuchKeptFile', { typed });
  // The dialog shows which is which, and that a project's file goes from all its chats.
  if (another || file.owner === 'project') showKeptFiles();
  else await dropFile(file);
}
