import { uniq } from 'es-toolkit';
import Fuse from 'fuse.js';
import { History } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useMemo, useState } from 'react';
import { COMMANDS } from '#shared/commands';
import { usePrompts } from '../../../state/prompts';
import { useAnswer } from '../../../state/use-answer';
import { isKey, shortcutLabel } from '../../../ui/keys';
import { useOptionList } from '../../../ui/use-option-list';

const AGAIN = COMMANDS['search-prompts'].shortcut ?? '';
const ROW_CHARACTERS = 300;

interface PromptSearchProps {
  /** Without a text, the user gave up. */
  onDone(text?: string): void;
}

export function PromptSearch({ onDone }: PromptSearchProps): ReactElement {
  const texts = usePrompts((prompts) => prompts.texts);
  const [query, setQuery] = useState('');
  const past = useAnswer('prompts.past', { query });
  const matches = useMemo(() => matchingPrompts(texts, past ?? [], query), [texts, past, query]);
  const list = useOptionList(matches, onDone);

  function onKeyDown(event: KeyboardEvent): void {
    if (isKey(event, AGAIN)) list.selectNext();
    else if (isKey(event, 'Escape')) onDone();
    else return void list.onKeyDown(event);
    event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: only keeps the focus in the search box during a click.
    <div
      className="popup flex min-h-0 flex-col"
      onMouseDown={(event) => event.target instanceof HTMLInputElement || event.preventDefault()}
    >
      <div {...list.listProps('Earlier prompts')} className="overflow-y-auto p-1">
        {matches.map((text, position) => (
          <div
            key={text}
            {...list.optionProps(position)}
            dir="auto"
            className="truncate rounded-lg px-3 py-1.5 aria-selected:bg-hover"
          >
            {text.slice(0, ROW_CHARACTERS)}
          </div>
        ))}
        {matches.length === 0 && (
          <p role="status" className="px-3 py-1.5 text-muted">
            {query.trim() ? 'No earlier prompt matches.' : 'Type to search the prompts of all your chats.'}
          </p>
        )}
      </div>
      <div className="flex shrink-0 items-center gap-3 border-t px-4 text-xs text-muted">
        <History size={15} />
        <input
          {...list.inputProps}
          aria-label="Search earlier prompts"
          placeholder="Search earlier prompts"
          dir="auto"
          className="h-10 min-w-0 flex-1 text-sm text-text outline-none"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={onKeyDown}
          onBlur={() => document.hasFocus() && usePrompts.setState({ isSearching: false })}
        />
        <span>{shortcutLabel(AGAIN)} next</span>
        <span>↵ take</span>
        <span>Esc close</span>
      </div>
    </div>
  );
}

const SHOWN = 50;
/** Fuzzy matching is slow, so it reads only the start of each of the latest prompts. */
const FUZZY = { prompts: 1000, characters: 200, query: 32 };

/**
 * Prompts that hold every word, newest first, as in a shell: those typed here, and then those found in chats,
 * which may be the last query's. If none does, those typed here that nearly do.
 */
export function matchingPrompts(texts: string[], inChats: string[], query: string): string[] {
  const words = query.toLowerCase().split(/\s+/);
  const exact = uniq([...texts, ...inChats]).filter((text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  });
  if (exact.length > 0 || query.length > FUZZY.query) return exact.slice(0, SHOWN);
  const starts = texts.slice(0, FUZZY.prompts).map((text) => text.slice(0, FUZZY.characters));
  return new Fuse(starts, { threshold: 0.3, ignoreLocation: true, ignoreDiacritics: true })
    .search(query, { limit: SHOWN })
    .flatMap(({ refIndex }) => texts[refIndex] ?? []);
}
