import type { ReactElement } from 'react';
import { agentLabel } from '#shared/chat/agents';
import { UNTITLED } from '#shared/chat/title';
import type { ChatRow } from '#shared/chat-view';
import { openChat } from '../state/open-chat';
import { shortDate } from '../ui/dates';

/** What a new chat shows once there is a library to come back to. */
export function RecentWork({ rows }: { rows: ChatRow[] }): ReactElement {
  return (
    <section aria-labelledby="recent-work" className="@container w-full text-left">
      <h2 id="recent-work" className="mb-3 text-lg font-semibold short:mb-1.5">
        Pick up where you left off
      </h2>
      <ul className="grid grid-cols-1 gap-2 @md:grid-cols-2">
        {rows.map(({ id, title, agent, project, updated }) => (
          <li key={id}>
            <button
              type="button"
              className="w-full rounded-xl border px-3.5 py-2.5 text-left hover:bg-hover"
              onClick={() => openChat({ chat: id })}
            >
              <span dir="auto" className="block truncate text-left font-medium">
                {title || UNTITLED}
              </span>
              <span className="mt-0.5 block truncate text-xs text-muted">
                {[shortDate(updated), agentLabel(agent), project].filter(Boolean).join(' · ')}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
