import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useCallback,
  useEffect,
  useRef,
  useState,
} from 'react';
import { create } from 'zustand';
import { errorMessage } from '#shared/base/errors';
import { UNTITLED } from '#shared/chat/title';
import type { Inbox, InboxEntry } from '#shared/ipc/memory';
import { call } from '../../state/api';
import { useSettings } from '../../state/settings';
import { Button } from '../../ui/Button';
import { isKey } from '../../ui/keys';
import { Problem } from '../../ui/Problem';
import { SourceLink } from './NoteText';

const dayAndMonth = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });

const keyOf = ({ entry }: InboxEntry): string => JSON.stringify(entry);

/** By entry. Outside the pane, so that closing it loses nothing that was typed. */
const useRewordings = create<Record<string, string | undefined>>(() => ({}));

interface Done {
  item: InboxEntry;
  words: string;
  undo(): Promise<void>;
}

/** One row is the current one, and a key settles it and goes on to the next. */
export function InboxPane({ inbox, children }: { inbox: Inbox; children: ReactNode }): ReactElement {
  const [done, setDone] = useState<Done[]>([]);
  const [wanted, setWanted] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const pane = useRef<HTMLDivElement>(null);
  const currentRow = useCallback(() => pane.current?.querySelector<HTMLElement>('li[tabindex="0"]'), []);
  const isBusy = useRef(false);
  // Hidden at once, ahead of the list that confirms it.
  const items = inbox.filter((item) => !done.some((each) => keyOf(each.item) === keyOf(item)));
  const current = items.find((item) => keyOf(item) === wanted) ?? items[0];
  const currentKey = current && keyOf(current);
  const last = done.at(-1);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the row that had the keyboard may have gone.
  useEffect(() => {
    if (wanted === undefined || document.activeElement?.matches('textarea, [role=tab]')) return;
    const row = currentRow();
    if (!row?.contains(document.activeElement)) (row ?? pane.current)?.focus();
  }, [currentKey, wanted]);

  // Arrow keys go on through the tabs. Whoever clicked the tab has come for the entries.
  useEffect(() => {
    if (!document.activeElement?.matches(':focus-visible')) currentRow()?.focus();
  }, [currentRow]);

  async function inTurn(work: () => Promise<void>): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    setProblem(undefined);
    await work().catch((error) => setProblem(errorMessage(error)));
    isBusy.current = false;
  }

  const settle = (item: InboxEntry, keepAs?: string): Promise<void> =>
    inTurn(async () => {
      const added = await call('memory.settle', { ...item, keepAs });
      const position = items.indexOf(item);
      const next = items[position + 1] ?? items[position - 1];
      const words = `${keepAs === undefined ? 'Dismissed' : 'Kept'} “${keepAs ?? item.entry.text}”`;
      useRewordings.setState({ [keyOf(item)]: undefined });
      setDone([...done, { item, words, undo: () => call('memory.unsettle', { ...item, added }) }]);
      setWanted(next ? keyOf(next) : '');
    });

  const undo = (): Promise<void> =>
    inTurn(async () => {
      if (!last) return;
      await last.undo();
      setDone(done.slice(0, -1));
      setWanted(keyOf(last.item));
    });

  function onKeyDown(event: KeyboardEvent): void {
    if ((event.target as Element).matches('textarea')) return;
    const goBy = (step: number): void => {
      const next = current && items[items.indexOf(current) + step];
      if (next) setWanted(keyOf(next));
    };
    const moves = { ArrowDown: () => goBy(1), ArrowUp: () => goBy(-1) };
    const acts = {
      K: () => current && settle(current, current.entry.text),
      R: () => current && !current.refusal && reword(current),
      D: () => current && settle(current),
      'CmdOrCtrl+Z': undo,
    };
    const [, act] = Object.entries({ ...moves, ...acts }).find(([key]) => isKey(event, key)) ?? [];
    if (!act) return;
    event.preventDefault();
    // A held key must not settle entries that nobody has read.
    if (!event.repeat || event.key in moves) void act();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its keys repeat the rows' buttons.
    <div
      ref={pane}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      className="flex min-h-0 flex-1 flex-col gap-3 outline-none"
    >
      {children}
      {items.length === 0 && (
        <p className="m-auto text-muted">Nothing to look through. What models note will show here.</p>
      )}
      <ul aria-label="Noted by models" className="-mx-2.5 min-h-0 flex-1 overflow-y-auto empty:hidden">
        {items.map((item) => (
          <Row
            key={keyOf(item)}
            item={item}
            isCurrent={item === current}
            onFocus={() => setWanted(keyOf(item))}
            onSettle={(keepAs) => settle(item, keepAs)}
          />
        ))}
      </ul>
      <Problem text={problem} />
      <div className="flex items-baseline gap-2 text-xs text-muted">
        <p role="status" className="truncate">
          {last?.words}
        </p>
        {last && (
          <Button look="link" onClick={undo}>
            Undo
          </Button>
        )}
        {current && <p className="ml-auto shrink-0 pl-3">K keeps · R rewords · D dismisses</p>}
      </div>
    </div>
  );
}

const reword = (item: InboxEntry): void => useRewordings.setState({ [keyOf(item)]: item.entry.text });

interface RowProps {
  item: InboxEntry;
  isCurrent: boolean;
  onFocus(): void;
  /** Without a wording, it is dismissed. */
  onSettle(keepAs?: string): void;
}

function Row({ item, isCurrent, onFocus, onSettle }: RowProps): ReactElement {
  const { entry, provider, title, message, project, refusal } = item;
  const author = useSettings(({ providers }) => providers?.find(({ id }) => id === provider)?.name);
  const wording = useRewordings((all) => all[keyOf(item)]);
  const row = useRef<HTMLLIElement>(null);
  const tabIndex = isCurrent ? 0 : -1;

  function stopRewording(): void {
    row.current?.focus();
    useRewordings.setState({ [keyOf(item)]: undefined });
  }

  return (
    <li
      ref={row}
      tabIndex={tabIndex}
      onFocus={onFocus}
      className="flex flex-col gap-1 rounded-lg px-2.5 py-2 focus-within:bg-hover focus-visible:-outline-offset-2"
    >
      {wording === undefined ? (
        <p dir="auto" className="wrap-anywhere select-text">
          {entry.text}
        </p>
      ) : (
        <textarea
          // biome-ignore lint/a11y/noAutofocus: it is there because the user asked to type.
          autoFocus
          aria-label="Your wording"
          dir="auto"
          className="field field-sizing-content resize-none"
          value={wording}
          onFocus={({ target }) => target.setSelectionRange(wording.length, wording.length)}
          onChange={({ target }) => useRewordings.setState({ [keyOf(item)]: target.value })}
          onKeyDown={(event) => {
            if (isKey(event, 'Enter')) onSettle(wording);
            else if (isKey(event, 'Escape')) stopRewording();
            else return;
            event.preventDefault();
            event.stopPropagation();
          }}
        />
      )}
      <div className="flex flex-wrap items-baseline gap-x-3 text-xs">
        <p className="flex min-w-40 flex-1 basis-0 gap-1 whitespace-nowrap text-muted">
          {author ?? provider} · {dayAndMonth.format(new Date(`${entry.day}T12:00`))} ·
          <SourceLink chat={entry.chat} message={message} title={title || UNTITLED} />
        </p>
        {!refusal && (
          <>
            <Button look="link" tabIndex={tabIndex} onClick={() => onSettle(wording ?? entry.text)}>
              <span className="max-w-40 truncate">{project ? `Keep for ${project}` : 'Keep'}</span>
            </Button>
            <Button
              look="link"
              tabIndex={tabIndex}
              onClick={wording === undefined ? () => reword(item) : stopRewording}
            >
              {wording === undefined ? 'Reword' : 'Cancel'}
            </Button>
          </>
        )}
        <Button look="link" tabIndex={tabIndex} onClick={() => onSettle()}>
          Dismiss
        </Button>
      </div>
      {refusal && <p className="text-xs text-muted">{refusal}</p>}
    </li>
  );
}
