import { clsx } from 'clsx';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { plural } from '#shared/base/text';
import type { Preview } from '#shared/search';
import { IconButton } from '../../ui/Button';
import { Marked } from '../../ui/Marked';
import { Scrolling } from '../../ui/Parts';
import type { Previewing } from './use-preview';

export function PreviewPane({ shown, move }: Previewing): ReactElement {
  const hit = shown?.hit;
  const about =
    hit && (hit.note ?? [hit.project, plural(hit.messages, 'message')].filter(Boolean).join(' · '));
  return (
    <section aria-label="Preview" className="flex w-[53%] shrink-0 flex-col border-l max-md:hidden">
      <PreviewText about={about} shown={shown} move={move} />
    </section>
  );
}

interface PreviewTextProps extends Pick<Previewing, 'move'> {
  about?: string;
  shown?: Preview;
}

export function PreviewText({ about, shown, move }: PreviewTextProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const current = shown && scroller.current?.querySelector('[aria-current=true]');
    (current?.querySelector('mark') ?? current)?.scrollIntoView({ block: 'center' });
  }, [shown]);
  const { messages = [], position = 0, matches = 0 } = shown ?? {};

  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-0.5 pr-4 pl-6 text-xs text-muted">
        <span className="mr-auto truncate pr-3">{about}</span>
        {matches > 0 && (
          <span className="shrink-0 pr-2 tabular-nums">
            match {position + 1} of {matches.toLocaleString('en')}
          </span>
        )}
        {matches > 1 && (
          <>
            <IconButton icon={ChevronUp} label="Previous match" onClick={() => move(-1)} />
            <IconButton icon={ChevronDown} label="Next match" onClick={() => move(1)} />
          </>
        )}
      </div>
      <Scrolling ref={scroller} className="flex flex-col gap-3.5 px-6 pb-5 -outline-offset-2">
        {messages.map(({ id, role, isCurrent, text, marks, code }) => (
          <p
            key={id}
            dir="auto"
            aria-current={isCurrent}
            className={clsx(
              'leading-relaxed wrap-anywhere whitespace-pre-wrap',
              role === 'user' && 'max-w-[85%] self-end rounded-2xl bg-hover px-3.5 py-2',
              !isCurrent && matches > 0 && 'text-muted',
            )}
          >
            <Marked text={text} marks={marks} code={code} />
          </p>
        ))}
      </Scrolling>
    </>
  );
}
