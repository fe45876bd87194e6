import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import type { UnsentPrompt } from '#shared/chat/draft';
import { type DraftOwner, putInBox, setDraft, useSending } from '../../state/drafts';
import { focusComposer } from '../../state/layout';
import { Button, IconButton } from '../../ui/Button';

/** Most prompts are in the transcript sooner, and showing them here first would make the composer jump. */
const SLOW_MS = 200;

/** Prompts that are neither in the message box nor in the transcript. */
export function UnsentPrompts({
  owner,
  setAside,
}: {
  owner: DraftOwner;
  setAside: UnsentPrompt[];
}): ReactNode {
  const sending = useSending((all) => all[owner.key]);
  const [slow, setSlow] = useState<UnsentPrompt>();
  useEffect(() => {
    const timer = setTimeout(() => setSlow(sending), SLOW_MS);
    return () => clearTimeout(timer);
  }, [sending]);
  const isSlow = sending && sending === slow;
  if (!isSlow && setAside.length === 0) return null;

  function edit(prompt: UnsentPrompt): void {
    putInBox(owner, prompt);
    focusComposer();
  }

  function discard(position: number): void {
    setDraft(owner, { setAside: setAside.toSpliced(position, 1) });
    focusComposer();
  }

  return (
    <ul aria-label="Unsent prompts" className="max-h-40 overflow-y-auto border-b px-4 py-1.5 short:max-h-16">
      {setAside.map((prompt, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two may be alike, and a row keeps no state.
        <Row key={position} state="Not sent" prompt={prompt}>
          <Button look="link" className="text-xs" onClick={() => edit(prompt)}>
            Edit
          </Button>
          <IconButton icon={X} label="Discard" onClick={() => discard(position)} />
        </Row>
      ))}
      {isSlow && <Row state="Sending…" prompt={sending} />}
    </ul>
  );
}

interface RowProps {
  state: string;
  prompt: UnsentPrompt;
  children?: ReactNode;
}

function Row({ state, prompt: { text, files }, children }: RowProps): ReactElement {
  return (
    <li className="flex min-h-7 items-center gap-3">
      <span role="status" className="shrink-0 text-xs text-muted">
        {state}
      </span>
      <span dir="auto" className="line-clamp-3 min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap select-text">
        {text} <span className="text-muted">{files.map(({ name }) => name).join(', ')}</span>
      </span>
      {children}
    </li>
  );
}
