// Typing @ in the message box offers past chats, and attaches the one that is chosen.
import { type KeyboardEvent, type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { SearchHit } from '#shared/search';
import { call } from '../../state/api';
import { addExchange } from '../../state/attach';
import { openChatNow } from '../../state/open-chat';
import { useLatest } from '../../state/use-answer';
import { isKey } from '../../ui/keys';
import { type OptionList, useOptionList } from '../../ui/use-option-list';
import { HitSummary } from '../search/HitSummary';

const OFFERED = 6;
const TYPING_MS = 200;
/** From the @ to the caret. Past a few words, or a full stop, it is a sentence. */
const MENTION = /^@((?:[^\s@,;!?]+ ?){0,5})$/;

interface Mention {
  /** Where its @ is. */
  start: number;
  query: string;
}

export interface Mentions {
  /** Undefined while there is nothing to offer. */
  menu?: ReactElement;
  list: OptionList<SearchHit>;
  /** For each change of the text or the caret. `typed` is what a key has just put in. */
  follow(input: HTMLTextAreaElement, typed?: string | null): void;
  /** Whether the key was ours. */
  onKeyDown(event: KeyboardEvent): boolean;
}

async function offers(query: string): Promise<SearchHit[]> {
  const { hits, isPartial } = await call('search', { query, filter: { notes: 'none' }, limit: OFFERED + 1 });
  return isPartial ? [] : others(hits);
}

/** A model that fails is for Search to report: this @ may be no more than text. */
async function offersByMeaning(query: string): Promise<SearchHit[]> {
  const result = await call('meaning.search', { query, limit: 2 * OFFERED }).catch(() => undefined);
  return others(result?.hits.filter(({ isByMeaning, note }) => isByMeaning && !note) ?? []);
}

const others = (hits: SearchHit[]): SearchHit[] =>
  hits.filter(({ id }) => id !== openChatNow().view?.head.id).slice(0, OFFERED);

export function useMentions(text: string, onChange: (text: string) => void): Mentions {
  const [begun, setMention] = useState<Mention & { input: HTMLTextAreaElement }>();
  // The text also changes unseen, as when it is sent or another chat is opened.
  const mention = begun && text.startsWith(`@${begun.query}`, begun.start) ? begun : undefined;
  const query = mention?.query;
  const found = useLatest(
    async () => (query === undefined ? undefined : { query, hits: await offers(query) }),
    [query],
  );
  // Only where words find nothing, so that no row moves and Enter never waits for the model.
  const missed = found?.hits.length === 0 && found.query === query ? query : undefined;
  const meant = useLatest(
    async () => (missed ? { query: missed, hits: await offersByMeaning(missed) } : undefined),
    [missed],
    TYPING_MS,
  );
  const hits = (mention && (meant && meant.query === missed ? meant : found)?.hits) || [];
  const list = useOptionList(hits, (hit) => choose(hit, !hasExchange(hit)));

  // Enter can come before the offers for what was typed, and must not take an earlier one.
  const [waiting, setWaiting] = useState<{ isWhole: boolean }>();
  const isCurrent = found?.query === query;
  const takeSelected = useEffectEvent(
    (isWhole: boolean) => list.selected && choose(list.selected, isWhole || !hasExchange(list.selected)),
  );
  useEffect(() => {
    if (!waiting || !isCurrent) return;
    takeSelected(waiting.isWhole);
    setWaiting(undefined);
  }, [waiting, isCurrent]);

  /** Otherwise it was found by its title, or is merely recent. */
  function hasExchange(hit: SearchHit): boolean {
    return Boolean(query?.trim()) && (hit.snippetMarks.length > 0 || hit.titleMarks.length === 0);
  }

  function choose(hit: SearchHit, isWhole: boolean): void {
    if (!mention) return;
    const { input, start } = mention;
    // In the box itself, so that the caret stays where the mention was.
    input.setRangeText('', start, start + 1 + mention.query.length, 'start');
    onChange(input.value);
    setMention(undefined);
    void addExchange(hit.id, hasExchange(hit) ? hit.message : null, isWhole);
  }

  return {
    list,
    menu:
      hits.length > 0 ? (
        <MentionMenu hits={hits} list={list} hasExchange={hasExchange} onWhole={(hit) => choose(hit, true)} />
      ) : undefined,
    follow(input, typed) {
      const { value, selectionStart: caret } = input;
      // Only a key begins one: an @ in pasted code, or within an address, is text.
      const begins = typed === '@' && !/\S/.test(value.charAt(caret - 2));
      const start = begins ? caret - 1 : mention?.start;
      const words = start === undefined ? undefined : MENTION.exec(value.slice(start, caret))?.[1];
      if (words === query && !begins) return;
      setMention(start === undefined || words === undefined ? undefined : { start, query: words, input });
      list.selectFirst();
    },
    onKeyDown(event) {
      if (!mention || (isCurrent && hits.length === 0)) return false;
      if (isKey(event, 'Escape')) setMention(undefined);
      else if (isKey(event, 'Enter') || isKey(event, 'Tab')) setWaiting({ isWhole: false });
      else if (isKey(event, 'Shift+Enter')) setWaiting({ isWhole: true });
      else return list.onKeyDown(event);
      return true;
    },
  };
}

interface MentionMenuProps {
  hits: SearchHit[];
  list: OptionList<SearchHit>;
  hasExchange(hit: SearchHit): boolean;
  onWhole(hit: SearchHit): void;
}

function MentionMenu({ hits, list, hasExchange, onWhole }: MentionMenuProps): ReactElement {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: only keeps the focus in the text box during a click.
    <div className="popup flex min-h-0 flex-col" onMouseDown={(event) => event.preventDefault()}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div {...list.listProps('Past chats')} tabIndex={0} className="overflow-y-auto p-1">
        {hits.map((hit, position) => (
          <div
            key={hit.id}
            {...list.optionProps(position)}
            onClickCapture={(event) => {
              if (!event.shiftKey) return;
              event.stopPropagation();
              onWhole(hit);
            }}
            className="rounded-lg px-3 py-1.5 aria-selected:bg-hover [&_p]:line-clamp-1"
          >
            <HitSummary hit={hit} />
          </div>
        ))}
      </div>
      <p className="border-t px-4 py-1.5 text-xs text-muted">
        {list.selected && hasExchange(list.selected)
          ? '↵ attaches this exchange, or with Shift the whole chat'
          : '↵ attaches the whole chat. Type its words to find one exchange'}
      </p>
    </div>
  );
}
