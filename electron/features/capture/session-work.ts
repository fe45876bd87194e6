// One session's work, for the window. Diffs and output are only in the chat's file, and are fetched when opened.

import { sumBy } from 'es-toolkit';
import type { FilesChanged } from '#shared/activity';
import { hasChanged } from '#shared/chat/describe-actions';
import type { Action } from '#shared/chat/schema';
import { agentTurnsIn, askedIn } from '../../store/index/turns';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';

export function actionsAt(library: Library, id: string, message: string, at: number): Action[] {
  const actions = loadChat(library, id)?.chat.messages.find((each) => each.id === message)?.actions;
  return actions?.filter((action) => action.at === at) ?? [];
}

/** The files that it changed, and the changes to one of them, or else to the first. */
export function filesChanged(library: Library, id: string, path?: string): FilesChanged {
  const chat = loadChat(library, id)?.chat;
  const all = [...(chat ? agentTurnsIn(chat) : [])].flatMap(([prompt, messages]) => {
    const place = { message: prompt.id, asked: askedIn(prompt) };
    return messages.flatMap(({ actions = [] }) =>
      actions.filter(hasChanged).map((action) => ({ ...place, action })),
    );
  });
  const byPath = Map.groupBy(all, ({ action }) => action.target);
  const files = [...byPath]
    .map(([path, changes]) => ({
      path,
      added: sumBy(changes, ({ action }) => action.added ?? 0),
      removed: sumBy(changes, ({ action }) => action.removed ?? 0),
    }))
    .sort((a, b) => a.path.localeCompare(b.path));
  const shown = path ?? files[0]?.path;
  return { files, path: shown, changes: byPath.get(shown ?? '') ?? [] };
}
