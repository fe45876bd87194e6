import { clsx } from 'clsx';
import { type ReactElement, useState } from 'react';
import { plural } from '#shared/base/text';
import { describeMadePrivate, describeSupport, isHookMissing, type ToolStatus } from '#shared/capture';
import { agentLabel } from '#shared/chat/agents';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { openChat } from '../../state/open-chat';
import { Button } from '../../ui/Button';
import { shortDate } from '../../ui/dates';
import { Folded } from '../../ui/Folded';
import { FolderList } from './FolderList';

const MOST_PROBLEMS = 3;

export function ToolCard({ status }: { status: ToolStatus }): ReactElement {
  const { tool, found, enabled, supports, problems, madePrivate } = status;
  const [isOpen, setOpen] = useState(false);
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
        {(found || enabled || isOpen) && (
          <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Hide' : enabled ? 'Manage…' : 'Set up…'}
          </Button>
        )}
      </div>
      {isHookMissing(status) && (
        <p className="text-xs/5 text-muted">
          Its hook is missing, so it saves only while Backscroll runs.{' '}
          <Button look="link" onClick={() => call('capture.enable', tool)}>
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
          <FolderList folders={status.folders} />
          <div ref={reveal} className="flex scroll-mb-4 items-center gap-4">
            <p className="min-w-0 flex-1 text-xs wrap-anywhere text-muted">
              {enabled
                ? 'Chats that are already saved stay when you leave a folder out or turn capture off.'
                : `New folders are saved too.${supports.includes('hook') ? ` This adds one hook to ${name}’s settings.` : ''}`}
            </p>
            <Button
              look={enabled ? 'plain' : 'primary'}
              onClick={() => call(enabled ? 'capture.disable' : 'capture.enable', tool)}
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
