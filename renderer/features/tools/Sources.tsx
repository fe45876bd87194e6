import { Globe, MessageSquare } from 'lucide-react';
import type { ReactElement } from 'react';
import { linkedMessage } from '#shared/chat/message-link';
import type { Message } from '#shared/chat/schema';
import { openChat } from '../../state/open-chat';

export const SOURCE_CHIP =
  'flex max-w-64 items-center gap-1.5 rounded-full border px-2.5 py-0.5 text-xs text-muted hover:bg-hover hover:text-text';

/** Web pages open in the browser, and past chats here, at the message. */
export function Sources({ sources }: { sources: NonNullable<Message['sources']> }): ReactElement {
  return (
    <ul aria-label="Sources" className="my-1 flex flex-wrap gap-1.5 select-none">
      {sources.map(({ url, title }) => {
        const { chat, message } = linkedMessage(url) ?? {};
        const name = <span className="truncate">{title || URL.parse(url)?.host || url}</span>;
        return (
          <li key={url}>
            {chat ? (
              <button
                type="button"
                title={title}
                className={SOURCE_CHIP}
                onClick={() => openChat({ chat }, message ? { message, words: [] } : undefined)}
              >
                <MessageSquare size={12} className="shrink-0" /> {name}
              </button>
            ) : (
              <a href={url} title={url} target="_blank" rel="noreferrer" className={SOURCE_CHIP}>
                <Globe size={12} className="shrink-0" /> {name}
              </a>
            )}
          </li>
        );
      })}
    </ul>
  );
}
