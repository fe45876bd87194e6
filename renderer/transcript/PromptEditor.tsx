import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import type { ShownMessage } from '#shared/chat/view';
import { useIsReplying } from '../chat/live-replies';
import { sendPrompt } from '../chat/turn';
import { useSettings } from '../settings/settings';
import { Button } from '../ui/Button';
import { isKey } from '../ui/keys';
import { MessageFiles } from './MessageFiles';

/** Edits under way, by prompt. They are kept here because a row is dropped when it scrolls out of sight. */
export const useEdits = create<Record<string, string | undefined>>(() => ({}));

/** Only a click on Edit takes the keyboard, not a row that scrolls back into sight. */
let wantsFocus = false;

export function startEditing({ id, content }: ShownMessage): void {
  wantsFocus = true;
  useEdits.setState({ [id]: content });
}

export function PromptEditor({ chat, prompt }: { chat: string; prompt: ShownMessage }): ReactElement {
  const text = useEdits((edits) => edits[prompt.id] ?? '');
  const [isSending, setSending] = useState(false);
  const isReplying = useIsReplying();
  const enterSends = useSettings(({ settings }) => settings?.enterSends ?? true);
  const box = useRef<HTMLTextAreaElement>(null);
  const files = prompt.attachments ?? [];
  const canSend = !isSending && !isReplying && (text.trim() !== '' || files.length > 0);

  useEffect(() => {
    if (!wantsFocus) return;
    wantsFocus = false;
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, []);

  function close(): void {
    box.current?.closest('section')?.focus({ preventScroll: true });
    useEdits.setState({ [prompt.id]: undefined });
  }

  async function send(): Promise<void> {
    if (!canSend) return;
    setSending(true);
    await sendPrompt(text, { replaces: prompt.id, files }).finally(() => setSending(false));
    close();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isKey(event, 'Escape')) close();
    else if (isKey(event, 'CmdOrCtrl+Enter') || (enterSends && isKey(event, 'Enter'))) void send();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div className="mb-3 flex w-full flex-col gap-2 rounded-2xl border border-idle bg-raised p-3 text-text">
      <MessageFiles chat={chat} message={prompt} />
      <textarea
        ref={box}
        dir="auto"
        aria-label="Edit prompt"
        className="field-sizing-content max-h-[50vh] resize-none px-0.5 outline-none"
        value={text}
        onChange={(event) => useEdits.setState({ [prompt.id]: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center gap-2 text-sm select-none">
        <span className="flex-1 px-0.5 text-xs text-muted">The earlier version is kept.</span>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" disabled={!canSend} onClick={send}>
          Send new version
        </Button>
      </div>
    </div>
  );
}
