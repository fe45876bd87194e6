import { Search } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { SearchHit } from '#shared/search';
import { plural } from '#shared/text';
import { closeDialog } from '../app/layout';
import { useLibraryStatus } from '../app/library-status';
import { openChat } from '../chat/open-chat';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { shortDate } from '../ui/dates';
import { isKey } from '../ui/keys';
import { useOptionList } from '../ui/use-option-list';
import { Marked } from './Marked';
import { useSearch } from './use-search';

const PAGE = 20;

function openHit({ id, message, snippet, snippetMarks }: SearchHit): void {
  closeDialog();
  const words = snippetMarks.map(([start, end]) => snippet.slice(start, end));
  void openChat({ chat: id }, message ? { message, words } : undefined);
}

export function SearchDialog(): ReactElement {
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const [isEnterWaiting, setEnterWaiting] = useState(false);
  const indexing = useLibraryStatus((status) => status.indexing);
  const answered = useSearch(query, limit);
  const { hits = [], total = 0 } = answered ?? {};
  const list = useOptionList(hits, openHit);
  const isCurrent = answered?.query === query;
  const isRecent = !answered?.query.trim();

  // Enter can come before the results for what was typed, and must not open an earlier query's.
  const openSelected = useEffectEvent(() => list.selected && openHit(list.selected));
  useEffect(() => {
    if (!isEnterWaiting || !isCurrent) return;
    setEnterWaiting(false);
    openSelected();
  }, [isEnterWaiting, isCurrent]);

  return (
    <Dialog title="Search" isBare onClose={closeDialog} className="h-150 w-3xl">
      <div className="flex items-center gap-2.5 border-b px-4.5">
        <Search size={18} />
        <input
          {...list.inputProps}
          aria-label="Search all chats"
          placeholder="Search all chats"
          dir="auto"
          className="h-13.5 min-w-0 flex-1 text-base outline-none"
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setLimit(PAGE);
          }}
          onKeyDown={(event) =>
            isKey(event, 'Enter') && !isCurrent ? setEnterWaiting(true) : list.inputProps.onKeyDown?.(event)
          }
        />
      </div>
      <div {...list.listProps(isRecent ? 'Recent chats' : 'Results')} className="flex-1 overflow-y-auto p-2">
        {hits.map((hit, position) => (
          <div
            key={hit.id}
            {...list.optionProps(position)}
            className="rounded-lg px-3 py-2.5 aria-selected:bg-hover"
          >
            <div className="flex items-baseline justify-between gap-4">
              <span dir="auto" className="truncate font-semibold">
                <Marked text={hit.title} marks={hit.titleMarks} />
              </span>
              <span className="shrink-0 text-xs text-muted">
                {agentLabel(hit.agent)} · {shortDate(hit.updated)}
              </span>
            </div>
            <p dir="auto" className="mt-0.5 line-clamp-2 wrap-anywhere text-muted">
              <Marked text={hit.snippet} marks={hit.snippetMarks} />
            </p>
          </div>
        ))}
        {answered && hits.length === 0 && (
          <p className="py-16 text-center text-muted">
            {indexing
              ? 'Still indexing. Nothing found so far.'
              : isRecent
                ? 'There are no chats to search yet.'
                : 'Nothing found.'}
          </p>
        )}
      </div>
      <div className="flex items-center gap-4 border-t px-4.5 py-2.5 text-xs text-muted">
        <p role="status">
          {isRecent ? 'Recent chats' : plural(total, 'chat')}
          {indexing > 0 && ' · still indexing'}
        </p>
        {total > hits.length && (
          <Button look="link" onClick={() => setLimit(limit * 2)}>
            Show more
          </Button>
        )}
        <span className="ml-auto">↑↓ move</span>
        <span>↵ open at message</span>
        <span>Esc close</span>
      </div>
    </Dialog>
  );
}
