import { clsx } from 'clsx';
import { type ReactElement, useEffect, useState } from 'react';
import { plural } from '#shared/base/text';
import type { ProjectFolder } from '#shared/capture';
import { describeMadePrivate, describeSupport, isHookMissing, type ToolStatus } from '#shared/capture';
import { agentLabel } from '#shared/chat/agents';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { openChat } from '../../state/open-chat';
import { Button } from '../../ui/Button';
import { shortDate } from '../../ui/dates';
import { Folded } from '../../ui/Folded';
import { KeepChoice, SUGGESTED } from './KeepChoice';

const MOST_PROBLEMS = 3;

export function ToolCard({ status }: { status: ToolStatus }): ReactElement {
  const { tool, found, enabled, supports, problems, madePrivate } = status;
  const [isOpen, setOpen] = useState(false);
  const current = enabled ? status.keep : SUGGESTED;
  const [keep, setKeep] = useState(current);
  useEffect(() => setKeep(current), [current]);
  const name = agentLabel(tool);
  return (
    <section aria-label={name} className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex items-center gap-3">
        <div className="min-w-0 flex-1">
          <h4 className="flex items-center gap-2 font-medium">
            {name}
            <span
              className={clsx(
                'rounded-full px-2 text-xs/5',
                enabled ? 'bg-accent-wash text-accent' : 'bg-prompt text-muted',
              )}
            >
              {enabled ? 'On' : 'Off'}
            </span>
          </h4>
          <p className="text-xs/5 text-muted">{describeCounts(status)}</p>
          {!isHookMissing(status) && <p className="text-xs/5 text-muted">{describeSupport(status)}</p>}
        </div>
        {(found || enabled || isOpen || status.holdingMore > 0) && (
          <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Hide' : enabled ? 'Manage…' : 'Set up…'}
          </Button>
        )}
      </div>
      {isHookMissing(status) && (
        <p className="text-xs/5 text-muted">
          A hook is missing, so some replies are saved only while Backscroll runs.{' '}
          <Button look="link" onClick={() => call('capture.enable', { tool })}>
            Add the hook
          </Button>
        </p>
      )}
      {madePrivate.length > 0 && (
        <Folded label={describeMadePrivate(madePrivate.length)}>
          <ul>
            {madePrivate.map(({ id, title }) => (
              <li key={id}>
                <Button look="link" onClick={() => openChat({ chat: id }).then(closeDialog)}>
                  {title}
                </Button>
              </li>
            ))}
          </ul>
        </Folded>
      )}
      {problems.slice(0, MOST_PROBLEMS).map(({ source, reason }) => (
        <p key={source + reason} className="text-xs wrap-anywhere text-danger select-text">
          {source}: {reason}
        </p>
      ))}
      {isOpen && (
        <>
          <KeepChoice status={status} keep={keep} onChange={setKeep} />
          <FolderList folders={status.folders} />
          <div ref={reveal} className="flex scroll-mb-4 items-center gap-4">
            <p className="min-w-0 flex-1 text-xs wrap-anywhere text-muted">
              {enabled
                ? 'Chats that are already saved stay when you leave a folder out or turn capture off.'
                : `New folders are saved too.${supports.includes('hook') ? ` This adds hooks to ${name}’s settings.` : ''}`}
            </p>
            <Button
              look={enabled ? 'plain' : 'primary'}
              onClick={() =>
                enabled ? call('capture.disable', tool) : call('capture.enable', { tool, keep })
              }
            >
              {enabled ? 'Turn off' : 'Turn on'}
            </Button>
          </div>
        </>
      )}
    </section>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function describeCounts({ found, sessions, chats, lastSaved }: ToolStatus): string {
  return [
    found ? `${plural(sessions, 'session')} on this computer` : 'Not found on this computer',
    chats > 0 && `${plural(chats, 'chat')} saved`,
    lastSaved && `last saved ${shortDate(lastSaved)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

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
