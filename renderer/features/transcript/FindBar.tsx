import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { IconButton } from '../../ui/Button';
import { isKey } from '../../ui/keys';
import type { Sought } from './matches';
import { closeFind, usePanels } from './panels';
import { useFind } from './use-find';

export function FindBar({ onSeek }: { onSeek(sought?: Sought): void }): ReactElement {
  const requests = usePanels(({ findRequests }) => findRequests);
  const [query, setQuery] = useState('');
  const [opener] = useState(document.activeElement);
  const { results, sought, step } = useFind(query);
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (requests > 0) input.current?.select();
  }, [requests]);
  useEffect(() => {
    onSeek(sought);
    return () => onSeek(undefined);
  }, [sought, onSeek]);

  function close(): void {
    closeFind();
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isInInput = event.target === input.current;
    if (isKey(event, 'Escape')) close();
    else if (isInInput && isKey(event, 'Enter')) step(1);
    else if (isInInput && isKey(event, 'Shift+Enter')) step(-1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const count = (value: number): string => value.toLocaleString('en');
  return (
    <search onKeyDown={onKeyDown} className="popup absolute top-2 right-4 flex items-center py-1 pr-1 pl-3">
      <input
        ref={input}
        aria-label="Find in this chat"
        placeholder="Find in this chat"
        spellCheck={false}
        className="w-44 outline-none"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <output className="min-w-20 px-2 text-right text-xs text-muted tabular-nums">
        {results &&
          (results.total ? `${count(results.current + 1)} of ${count(results.total)}` : 'No matches')}
      </output>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        disabled={!results?.total}
        onClick={() => step(-1)}
      />
      <IconButton icon={ChevronDown} label="Next match" disabled={!results?.total} onClick={() => step(1)} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  );
}
