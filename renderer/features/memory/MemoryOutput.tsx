import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import { dayOfNote } from '#shared/memory';
import { openNoteAt, useMemoryQuery } from '../../state/open-memory';
import { useOutcome } from '../../state/use-answer';
import { Marked } from '../../ui/Marked';

const SHOWN = 20;

export function MemoryOutput(): ReactElement | null {
  const { query } = useMemoryQuery();
  const { value, problem } = useOutcome(
    'search',
    { query, filter: { notes: 'only' }, limit: SHOWN },
    'library.changed',
  );
  if (!value || value.problem)
    return <p className="px-3 py-1.5 text-danger empty:hidden">{value?.problem ?? problem}</p>;
  const { hits, total, correction, isPartial } = value;
  return (
    <>
      <p role="status" className="px-3 py-1.5 text-xs text-muted">
        {total > 0 ? `Found ${plural(total, 'result')}` : 'Found nothing'} for {isPartial && 'some of '}“
        {correction ?? query}”{total > hits.length && `. These are the best ${hits.length}.`}
      </p>
      {hits.map(({ id, title, updated, snippet, snippetMarks }) => (
        <button
          key={id}
          type="button"
          className="flex w-full items-baseline gap-3 rounded-lg px-3 py-1.5 text-left hover:bg-hover"
          onClick={() => openNoteAt(id, snippet, snippetMarks)}
        >
          <time className="shrink-0 text-muted tabular-nums">
            {new Date(updated).toLocaleDateString('sv')}
          </time>
          <bdi className="line-clamp-2 min-w-0 flex-1 wrap-anywhere">
            <Marked text={snippet} marks={snippetMarks} />
          </bdi>
          <span className="max-w-40 shrink-0 truncate text-xs text-muted">
            {dayOfNote(id) ? title.split(',')[0] : title}
          </span>
        </button>
      ))}
    </>
  );
}
