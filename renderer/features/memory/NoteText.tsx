import type { ReactElement } from 'react';
import { isNotedBy, type NotePart, partsOf, userWritten, withoutMarks } from '#shared/note-parts';
import { closeDialog } from '../../state/layout';
import { openChat } from '../../state/open-chat';
import { useSettings } from '../../state/settings';
import { Button } from '../../ui/Button';
import { Scrolling } from '../../ui/Parts';
import { Markdown } from '../markdown/Markdown';

/** What the user wrote, and below it what models noted. */
export function NoteText({ title, text }: { title: string; text: string }): ReactElement {
  const providers = useSettings((state) => state.providers);
  const noted = Map.groupBy(
    partsOf(text).filter(({ entry }) => entry),
    ({ entry }) => `${entry?.provider} ${entry?.chat}`,
  );
  const author = (part: NotePart): string =>
    providers?.find(({ id }) => isNotedBy(part, id))?.name ?? (part.entry?.provider || 'a model');
  return (
    <Scrolling
      aria-label={`${title}, as text`}
      className="flex min-h-0 flex-1 flex-col gap-3 border-t pt-3 text-body select-text"
    >
      {userWritten(text).trim() && <Markdown text={withoutMarks(userWritten(text))} />}
      {[...noted].map(
        ([key, [first, ...rest]]) =>
          first && (
            <div key={key} className="rounded-xl border px-3.5 py-2.5">
              <p className="mb-1 flex justify-between gap-3 text-xs text-muted">
                Noted by {author(first)}
                {first.entry?.chat && <SourceLink chat={first.entry.chat} />}
              </p>
              <Markdown text={[first, ...rest].map(({ entry }) => `- ${entry?.text}`).join('\n')} />
            </div>
          ),
      )}
    </Scrolling>
  );
}

interface SourceLinkProps {
  chat: string;
  message?: string;
  title?: string;
}

export function SourceLink({ chat, message, title = 'Open the chat' }: SourceLinkProps): ReactElement {
  const open = (): Promise<void> => openChat({ chat }, message ? { message } : undefined).then(closeDialog);
  return (
    <Button look="link" className="min-w-0 shrink!" onClick={open}>
      <bdi className="truncate">{title}</bdi>
    </Button>
  );
}
