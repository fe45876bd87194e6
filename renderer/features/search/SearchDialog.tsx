import { Search } from 'lucide-react';
import {
  type FocusEvent,
  type KeyboardEvent,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react';
import { plural } from '#shared/base/text';
import type { SearchHit } from '#shared/search';
import { caveatOf, type Operator, queryOf } from '#shared/search-operators';
import { askHistory } from '../../state/answer';
import { addExchange } from '../../state/attach';
import { closeDialog } from '../../state/layout';
import { useLibraryStatus } from '../../state/news';
import { showInTable } from '../../state/table';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { isKey, isMac } from '../../ui/keys';
import { useOptionList } from '../../ui/use-option-list';
import { HitSummary } from './HitSummary';
import { MeaningBar, useMeaning } from './MeaningBar';
import { NoHits } from './NoHits';
import { PreviewPane } from './PreviewPane';
import { SearchChips } from './SearchChips';
import { chipTexts, setChip, showMore, type, useSearchState } from './search-state';
import { usePreview } from './use-preview';
import { openHit, useSearch } from './use-search';

/** In pixels. */
const NEAR_END = 80;

export function SearchDialog(): ReactElement {
  const { text, chips, order, limit, position } = useSearchState();
  const query = queryOf(chips, text);
  const [waiting, setWaiting] = useState<'open' | 'add'>();
  const input = useRef<HTMLInputElement>(null);
  const indexing = useLibraryStatus((status) => status.indexing);
  const meaning = useMeaning();
  const answered = useSearch(query, order, limit, !!meaning?.enabled, (): number =>
    list.selected ? hits.indexOf(list.selected) : 0,
  );
  const { hits = [], total = 0 } = answered ?? {};
  const list = useOptionList(hits, open, position);
  const preview = usePreview(list.selected, answered);
  const isCurrent = answered?.query === query && answered.order === order;
  const isRecent = !answered?.query.trim();
  const hasMore = !isRecent && total > hits.length;
  const canGrow = hasMore && limit === hits.length;
  const caveat = answered && caveatOf(answered);

  async function open(hit: SearchHit): Promise<void> {
    useSearchState.setState({ position: isRecent ? 0 : hits.indexOf(hit) });
    openHit(hit, isRecent, hit === list.selected ? await preview.steppedTo() : undefined);
  }

  async function add(hit: SearchHit): Promise<void> {
    if (hit.note) return;
    const stepped = (await preview.steppedTo())?.messages.find((message) => message.isCurrent);
    closeDialog();
    await addExchange(hit.id, isRecent ? null : (stepped?.id ?? hit.message));
  }

  const answer = (): void => askHistory([text.trim(), ...chipTexts(chips)].join(' '));

  // Enter can come before the results for what was typed, and must not open an earlier query's.
  const takeSelected = useEffectEvent(() => list.selected && (waiting === 'add' ? add : open)(list.selected));
  useEffect(() => {
    if (!waiting || !isCurrent) return;
    void takeSelected();
    setWaiting(undefined);
  }, [waiting, isCurrent]);

  // The last query is there to go on with, and typing replaces it.
  const hasOpened = useRef(false);
  function onFocus(event: FocusEvent<HTMLInputElement>): void {
    if (!hasOpened.current) event.currentTarget.select();
    hasOpened.current = true;
  }

  function backToInput(): void {
    list.selectFirst();
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const lastChip = Object.keys(chips).at(-1) as Operator | undefined;
    if (isKey(event, 'Enter') && !isCurrent) setWaiting('open');
    else if (isKey(event, 'CmdOrCtrl+Enter')) setWaiting('add');
    else if (isKey(event, 'Shift+Enter')) answer();
    else if (isKey(event, 'Alt+ArrowDown')) preview.move(1);
    else if (isKey(event, 'Alt+ArrowUp')) preview.move(-1);
    else if (isKey(event, 'Backspace') && !text && !event.repeat && lastChip) setChip(lastChip, undefined);
    else if (isKey(event, 'ArrowDown') && canGrow && list.selected === hits.at(-1)) showMore();
    else return void list.onKeyDown(event);
    event.preventDefault();
  }

  return (
    <Dialog title="Search" isBare onClose={closeDialog} className="h-150 w-250">
      <div className="flex items-center gap-2.5 border-b px-4.5">
        <Search size={18} />
        <input
          {...list.inputProps}
          ref={input}
          aria-label="Search all chats"
          placeholder="Search all chats"
          dir="auto"
          spellCheck={false}
          className="h-13.5 min-w-0 flex-1 text-base outline-none"
          value={text}
          onChange={({ target }) => type(target.value, target.selectionStart === target.value.length)}
          onFocus={onFocus}
          onKeyDown={onKeyDown}
        />
        <SearchChips onChange={backToInput} />
      </div>
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          {caveat && <p className="px-5 pt-3 text-xs wrap-anywhere text-muted">{caveat}</p>}
          <div
            {...list.listProps(isRecent ? 'Recent chats' : 'Results')}
            aria-busy={!isCurrent}
            className="flex-1 overflow-y-auto p-2"
            onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
              if (canGrow && scrollHeight - scrollTop - clientHeight < NEAR_END) showMore();
            }}
          >
            {hits.map((hit, at) => (
              <div
                key={hit.id}
                {...list.optionProps(at)}
                className="rounded-lg px-3 py-2.5 aria-selected:bg-hover"
              >
                <HitSummary hit={hit} />
              </div>
            ))}
            {answered && hits.length === 0 && <NoHits answered={answered} onChange={backToInput} />}
          </div>
        </div>
        {hits.length > 0 && <PreviewPane {...preview} />}
      </div>
      <MeaningBar state={meaning} onAnswered={() => input.current?.focus()} />
      <div className="flex items-center gap-4 overflow-hidden border-t px-4.5 py-2.5 text-xs whitespace-nowrap text-muted max-lg:[&>span]:hidden">
        <p role="status">
          {isRecent ? 'Recent chats' : total === 0 && answered?.isSeeking ? '' : plural(total, 'result')}
          {indexing > 0 && ' · still indexing'}
        </p>
        {hasMore && (
          <Button look="link" onClick={showMore}>
            Show more
          </Button>
        )}
        {!isRecent && total > 0 && (
          <Button look="link" onClick={() => showInTable({ text, chips })}>
            Select in the library
          </Button>
        )}
        <span className="ml-auto">↑↓ move</span>
        {(preview.shown?.matches ?? 0) > 1 && <span>Alt ↑↓ next match</span>}
        <span>↵ {list.selected?.note ? 'open the note' : 'open at message'}</span>
        {list.selected && !list.selected.note && (
          <button
            type="button"
            className="rounded-sm hover:text-text max-lg:ml-auto"
            onClick={() => setWaiting('add')}
          >
            {isMac ? '⌘' : 'Ctrl'} ↵ attach to this chat
          </button>
        )}
        {hits.length > 0 && text.trim() && (
          <Button look="link" aria-keyshortcuts="Shift+Enter" className="font-medium" onClick={answer}>
            <span aria-hidden>⇧ ↵</span> Answer from these
          </Button>
        )}
      </div>
    </Dialog>
  );
}
