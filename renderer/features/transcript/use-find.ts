import { delay, sum } from 'es-toolkit';
import { useEffect, useMemo, useRef, useState } from 'react';
import type { ChatView, ShownMessage } from '#shared/chat-view';
import { call } from '../../state/api';
import { useChat } from '../../state/open-chat';
import { useLatest } from '../../state/use-answer';
import { countMatches, nthMatch, phrasePattern, type Sought } from './matches';
import { usePanels } from './panels';

/** Messages read, or searched, in one task. */
const BATCH = 400;
const LONGEST_TASK_MS = 12;

async function readAll({ head, outline }: ChatView, signal: AbortSignal): Promise<ShownMessage[]> {
  const messages: ShownMessage[] = [];
  for (let start = 0; start < outline.messages.length && !signal.aborted; start += BATCH)
    messages.push(...(await call('chat.messages', { id: head.id, start, end: start + BATCH })));
  return messages;
}

async function countAll(messages: ShownMessage[], pattern: RegExp, signal: AbortSignal): Promise<number[]> {
  const counts: number[] = [];
  let since = performance.now();
  for (const message of messages) {
    counts.push(countMatches(message, pattern));
    if (performance.now() - since < LONGEST_TASK_MS) continue;
    await delay(0);
    if (signal.aborted) break;
    since = performance.now();
  }
  return counts;
}

interface Results {
  pattern: RegExp;
  messages: ShownMessage[];
  counts: number[];
  total: number;
  current: number;
}

function soughtIn({ pattern, messages, counts, current }: Results): Sought {
  let nth = current;
  for (const [position, message] of messages.entries()) {
    const count = counts[position] ?? 0;
    if (nth < count) return { pattern, match: nthMatch(message, pattern, nth) };
    nth -= count;
  }
  return { pattern };
}

interface Find {
  /** Absent until there is something to count. */
  results?: { current: number; total: number };
  sought?: Sought;
  step(by: number): void;
}

/** Finds in the stored text of the whole branch, starting from where the reader is. */
export function useFind(query: string): Find {
  const view = useChat((chat) => chat.view);
  const pattern = useMemo(() => phrasePattern(query), [query]);
  const messages = useLatest(async (outdated) => view && readAll(view, outdated), [view]);
  const [latest, setResults] = useState<Results>();

  // Each letter typed moves the view, which must not move the point that the next letter starts from.
  const origin = useRef(0);
  const hasQuery = pattern !== undefined;
  useEffect(() => {
    if (hasQuery) origin.current = usePanels.getState().reading;
  }, [hasQuery]);

  useEffect(() => {
    if (!messages || !pattern) return;
    const counting = new AbortController();
    void countAll(messages, pattern, counting.signal).then((counts) => {
      if (counting.signal.aborted) return;
      const total = sum(counts);
      const above = sum(counts.slice(0, origin.current));
      setResults((before) => {
        const wanted = before?.pattern === pattern ? before.current : above;
        return { pattern, messages, counts, total, current: Math.max(0, Math.min(wanted, total - 1)) };
      });
    });
    return () => counting.abort();
  }, [messages, pattern]);

  const results = pattern && latest;
  return {
    results,
    sought: useMemo(() => results && soughtIn(results), [results]),
    step: (by) =>
      setResults((now) =>
        now?.total ? { ...now, current: (now.current + by + now.total) % now.total } : now,
      ),
  };
}
