import { sumBy } from 'es-toolkit';
import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { dollars, plural } from '#shared/base/text';
import { type DraftFile, EMPTY_DRAFT } from '#shared/chat/draft';
import { type Excerpt, handOverOf, isExcerpt } from '#shared/chat/excerpts';
import { priceOfSending } from '#shared/context/quote';
import { estimateTokens } from '#shared/context/tokens';
import type { ModelInfo } from '#shared/models/model';
import { draftOf, setDraft, useDrafts } from '../../state/drafts';
import { closeContextDialog } from '../../state/layout';
import { openDraftOwner, useChat } from '../../state/open-chat';
import { submit } from '../../state/submit';
import { Button, IconButton } from '../../ui/Button';
import { shortDate } from '../../ui/dates';
import { TitleLine } from '../../ui/Parts';
import { notify } from '../../ui/Toasts';

/** In Inspect: the passages of other chats that wait in the draft. */
export function Gathered({ model }: { model?: ModelInfo }): ReactNode {
  const owner = useChat(useShallow(openDraftOwner));
  const { text, files } = useDrafts((drafts) => drafts[owner.key] ?? EMPTY_DRAFT);
  const section = useRef<HTMLElement>(null);
  const gathered = files.filter(isExcerpt);
  if (gathered.length === 0) return null;

  function costOf(some: Excerpt[]): string {
    const tokens = sumBy(some, (file) => estimateTokens(file.text ?? ''));
    const price = model && priceOfSending(model, tokens);
    return `≈${plural(tokens, 'token')}${price ? ` · ${dollars(price)}` : ''}`;
  }
  const replace = (file: Excerpt, ...by: Excerpt[]): void =>
    setDraft(owner, {
      files: draftOf(owner).files.flatMap<DraftFile>((each) => (each === file ? by : each)),
    });

  function remove(file: Excerpt): void {
    section.current?.closest<HTMLElement>('[role=dialog]')?.focus();
    replace(file);
  }
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(handOverOf(gathered, text));
    notify('Copied. Paste it into a coding agent.');
  }
  function send(): void {
    closeContextDialog();
    submit();
  }

  return (
    <section
      ref={section}
      aria-label="Gathered from your chats"
      className="mb-2 flex flex-col gap-2.5 border-b px-2 pt-1.5 pb-4"
    >
      <TitleLine note={costOf(gathered)}>Gathered from your chats</TitleLine>
      {gathered.map((file, position) => (
        // Removing one renews every row, so no × passes to the next.
        // biome-ignore lint/suspicious/noArrayIndexKey: two passages may come from one message.
        <div key={`${position} of ${gathered.length}`}>
          <div className="flex items-center gap-2">
            <span dir="auto" className="truncate font-medium">
              {file.name}
            </span>
            <span className="ml-auto shrink-0 text-xs text-muted">
              {[
                file.excerpt.private && 'Private',
                file.excerpt.date && shortDate(file.excerpt.date),
                costOf([file]),
              ]
                .filter(Boolean)
                .join(' · ')}
            </span>
            <IconButton icon={X} label={`Remove ${file.name}`} onClick={() => remove(file)} />
          </div>
          <Trimmer file={file} onChange={(trimmed) => replace(file, { ...file, text: trimmed })} />
        </div>
      ))}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="flex-1 text-xs text-muted">
          Cut what is not needed. The chats themselves do not change.
        </p>
        <Button onClick={copy}>Copy as a hand-over</Button>
        <Button look="primary" onClick={send}>
          Send
        </Button>
      </div>
    </section>
  );
}

function Trimmer({ file, onChange }: { file: Excerpt; onChange(text: string): void }): ReactElement {
  return (
    <textarea
      aria-label={`Text from ${file.name}`}
      dir="auto"
      spellCheck={false}
      className="field field-sizing-content block max-h-28 w-full resize-none text-xs"
      value={file.text}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
