import { type ReactElement, useEffect, useState } from 'react';
import { plural } from '#shared/base/text';
import type { ProjectFolder } from '#shared/capture';
import { call } from '../../state/api';

export function FolderList({ folders }: { folders: ProjectFolder[] }): ReactElement {
  if (folders.length === 0) return <p className="text-xs text-muted">No project folders yet.</p>;
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-xs font-medium">Project folders to save</legend>
      <div className="max-h-52 overflow-y-auto rounded-lg border p-1">
        {folders.map((folder) => (
          <Folder key={folder.path} {...folder} />
        ))}
      </div>
    </fieldset>
  );
}

function Folder({ path, sessions, leftOutBy }: ProjectFolder): ReactElement {
  // The box answers the click at once, ahead of the status that confirms it.
  const [isSaved, setSaved] = useState(!leftOutBy);
  useEffect(() => setSaved(!leftOutBy), [leftOutBy]);
  const isInside = leftOutBy !== undefined && leftOutBy !== path;

  async function choose(isChosen: boolean): Promise<void> {
    setSaved(isChosen);
    try {
      await call('capture.leaveOut', { folder: path, isLeftOut: !isChosen });
    } catch (error) {
      setSaved(!isChosen);
      throw error;
    }
  }

  return (
    <label className="flex items-center gap-2.5 rounded-md px-2 py-1 hover:bg-hover">
      <input
        type="checkbox"
        checked={isSaved}
        disabled={isInside}
        onChange={({ target }) => choose(target.checked)}
      />
      <span className="min-w-0 flex-1 wrap-anywhere">{path}</span>
      <span className="max-w-1/2 shrink-0 truncate text-xs text-muted">
        {isInside ? `inside ${leftOutBy}` : plural(sessions, 'session')}
      </span>
    </label>
  );
}
