import { Tooltip } from '@base-ui/react/tooltip';
import { createContext, type ReactElement, type ReactNode, use, useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { plural } from '#shared/base/text';
import { type Excerpt, excerptsIn, sourceOf } from '#shared/chat/excerpts';
import type { ShownMessage } from '#shared/chat-view';
import { loadAround, openChat, useChat, useChatState } from '../../state/open-chat';
import { positionIn } from '../../state/positions';
import { shortDate } from '../../ui/dates';
import { Folded } from '../../ui/Folded';
import { TitleLine } from '../../ui/Parts';
import { Citable, numbersIn } from '../markdown/citations';
import { SOURCE_CHIP } from '../tools/Sources';

/** More than a preview has room for. */
const PREVIEWED = 1200;

const Sent = createContext<Excerpt[]>([]);

interface CitedProps {
  reply: ShownMessage;
  citable: NonNullable<ShownMessage['citable']>;
  children: ReactNode;
}

/** Makes citations of the numbers in a reply, and lists those passages under it, with their dates. */
export function Cited({ reply, citable, children }: CitedProps): ReactElement {
  const state = useChatState();
  const entries = useChat(({ view }) => view?.outline.messages);
  useEffect(() => {
    for (const position of Object.keys(citable).map((prompt) => positionIn(entries ?? [], prompt)))
      if (position >= 0) void loadAround(state, position);
  }, [state, entries, citable]);

  const sent = useChat(
    useShallow(({ messages }) =>
      Object.entries(citable).flatMap(([prompt, numbers]) =>
        excerptsIn(messages.get(prompt) ?? {}).filter(
          (file) => sourceOf(file) && numbers.includes(numberOf(file)),
        ),
      ),
    ),
  );
  const drawing = useMemo(() => ({ numbers: sent.map(numberOf), Citation }), [sent]);
  const written = numbersIn(reply.content.replace(/(`+)[^`]*\1/g, ''));
  const cited = sent.filter((file) => written.includes(numberOf(file)));
  return (
    <Sent value={sent}>
      <Citable value={drawing}>{children}</Citable>
      {cited.length > 0 && <PassageChips label="Sources" files={cited} />}
    </Sent>
  );
}

/** Those that a prompt carries. */
export function PromptPassages({ files }: { files: Excerpt[] }): ReactElement {
  if (files.length <= 2) return <PassageChips label="Passages" files={files} />;
  return (
    <div className="max-w-full [&_summary]:ml-auto">
      <Folded label={`${plural(files.length, 'passage')} from your chats`}>
        <PassageChips label="Passages" files={files} />
      </Folded>
    </div>
  );
}

const numberOf = ({ excerpt }: Excerpt): number => excerpt.number ?? 0;

function PassageChips({ label, files }: { label: string; files: Excerpt[] }): ReactElement {
  return (
    <ul aria-label={label} className="my-1 flex flex-wrap gap-1.5 select-none">
      {files.map((file) => (
        <li key={numberOf(file)}>
          <PassageLink file={file} className={SOURCE_CHIP}>
            <span className="font-medium text-accent tabular-nums">{numberOf(file)}</span>{' '}
            <span className="truncate">{file.name}</span>{' '}
            {file.excerpt.date && <span className="shrink-0">· {shortDate(file.excerpt.date)}</span>}
          </PassageLink>
        </li>
      ))}
    </ul>
  );
}

function Citation({ number }: { number: number }): ReactNode {
  const file = use(Sent).find((each) => numberOf(each) === number);
  return (
    file && (
      <PassageLink
        file={file}
        label={`Source ${number}: ${file.name}`}
        className="mx-px min-w-4.5 rounded-md bg-accent-wash px-1 align-[2px] text-xs font-medium text-accent tabular-nums hover:bg-accent hover:text-on-accent"
      >
        {number}
      </PassageLink>
    )
  );
}

interface PassageLinkProps {
  file: Excerpt;
  label?: string;
  className: string;
  children: ReactNode;
}

/** Shows the passage on hover or focus, and opens its message. */
function PassageLink({ file, label, className, children }: PassageLinkProps): ReactElement {
  const { chat, message } = sourceOf(file) ?? {};
  if (!chat) return <span className={className}>{children}</span>;
  return (
    <Tooltip.Root>
      <Tooltip.Trigger
        delay={200}
        aria-label={label}
        className={className}
        onClick={() => openChat({ chat }, message ? { message, words: [] } : undefined)}
      >
        {children}
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Positioner role="region" aria-label="Passage" side="bottom" sideOffset={6}>
          <Tooltip.Popup role="tooltip" className="popup w-104 max-w-[90vw] px-3.5 py-3">
            <TitleLine note={file.excerpt.date && shortDate(file.excerpt.date)}>{file.name}</TitleLine>
            <p dir="auto" className="mt-1 line-clamp-8 wrap-anywhere whitespace-pre-line text-muted">
              {file.text?.slice(0, PREVIEWED).replace(/\n{2,}/g, '\n')}
            </p>
          </Tooltip.Popup>
        </Tooltip.Positioner>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
