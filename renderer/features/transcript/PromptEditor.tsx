import { type KeyboardEvent, type ReactElement, type ReactNode, useRef, useState } from 'react';
import type { TextEdit } from '#shared/chat/draft';
import type { ShownMessage } from '#shared/chat-view';
import { useIsReplying } from '../../state/live-replies';
import { resetFocusInPlace } from '../../state/move-focus';
import { useChat, useChatState } from '../../state/open-chat';
import { positionIn } from '../../state/positions';
import { useSettings } from '../../state/settings';
import { sendPrompt } from '../../state/turn';
import { focusIfJustStarted } from '../../state/use-edit';
import { Button } from '../../ui/Button';
import { isKey } from '../../ui/keys';
import { MessageFiles } from './MessageFiles';

interface PromptEditorProps {
  chat: string;
  prompt: ShownMessage;
  edit: TextEdit;
  /** Given nothing, it closes the editor. */
  onChange(edit?: TextEdit): void;
}

export function PromptEditor({ chat, prompt, edit, onChange }: PromptEditorProps): ReactElement {
  const state = useChatState();
  const { text, without = [] } = edit;
  const [isSending, setSending] = useState(false);
  const isReplying = useIsReplying();
  const enterSends = useSettings(({ settings }) => settings?.enterSends ?? true);
  const editor = useRef<HTMLDivElement>(null);
  const { images = [], attachments = [] } = prompt;
  const hasContent = text.trim() !== '' || attachments.some(isKept);
  const canSend = !isSending && !isReplying && hasContent;

  function isKept(_: unknown, position: number): boolean {
    return !without.includes(images.length + position);
  }

  function remove(position: number): void {
    onChange({ text, without: [...without, position] });
    editor.current?.querySelector('textarea')?.focus();
  }

  function close(): void {
    editor.current?.closest('section')?.focus({ preventScroll: true });
    onChange();
  }

  async function send(): Promise<void> {
    if (!canSend) return;
    setSending(true);
    const withoutImages = without.filter((position) => position < images.length);
    const version = { replaces: prompt.id, files: attachments.filter(isKept), withoutImages };
    await sendPrompt(text, version, state).finally(() => setSending(false));
    close();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isKey(event, 'Escape')) close();
    else if (isKey(event, 'CmdOrCtrl+Enter') || (enterSends && isKey(event, 'Enter'))) {
      if (!event.repeat) void send();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div
      ref={editor}
      className="mb-3 flex w-full flex-col gap-2 rounded-2xl border border-idle bg-raised p-3 text-text"
    >
      <MessageFiles chat={chat} message={prompt} without={without} onRemove={remove} />
      <textarea
        ref={focusIfJustStarted}
        readOnly={isSending}
        dir="auto"
        aria-label="Edit prompt"
        className="field-sizing-content max-h-[50vh] resize-none px-0.5 outline-none"
        value={text}
        onChange={(event) => onChange({ ...edit, text: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <OutOfFocus prompt={prompt.id} />
      <div className="flex items-center gap-2 text-sm select-none">
        <span className="flex-1 px-0.5 text-xs text-muted">
          {isReplying ? 'It can be sent once the reply ends or is stopped.' : 'The earlier version is kept.'}
        </span>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" disabled={!canSend} onClick={send}>
          Send new version
        </Button>
      </div>
    </div>
  );
}

/** The line under the slider speaks of the chat's end, and would mislead about a prompt before the focus. */
function OutOfFocus({ prompt }: { prompt: string }): ReactNode {
  const state = useChatState();
  const hasNoHistory = useChat(({ view, pendingFocus }) => {
    const position = positionIn(view?.outline.messages ?? [], prompt);
    return position > 0 && position <= (pendingFocus ?? view?.outline.focus ?? 0);
  });
  if (!hasNoHistory) return null;
  return (
    <p className="px-0.5 text-xs select-none">
      The messages before this one are out of focus, so only those that are pinned go with it.{' '}
      <Button look="link" onClick={() => resetFocusInPlace(state)}>
        Send them too
      </Button>
    </p>
  );
}
