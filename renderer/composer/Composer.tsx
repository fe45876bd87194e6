import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { errorMessage } from '#shared/text';
import { useIsReplying } from '../chat/live-replies';
import { useOpenChat } from '../chat/open-chat';
import { sendPrompt, stopReply } from '../chat/turn';
import { isKey } from '../ui/keys';
import { NEW_CHAT, setDraft, useDrafts } from './drafts';
import { ModelPicker } from './ModelPicker';

export function Composer({ onSetUp }: { onSetUp(): void }): ReactElement {
  const chat = useOpenChat(({ view }) => view?.head.id ?? NEW_CHAT);
  const visit = useOpenChat((open) => open.visit);
  const text = useDrafts((drafts) => drafts[chat] ?? '');
  const isReplying = useIsReplying();
  const [isSending, setSending] = useState(false);
  const [problem, setProblem] = useState<string>();
  const input = useRef<HTMLTextAreaElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each visit to a chat starts ready for typing.
  useEffect(() => {
    setProblem(undefined);
    input.current?.focus();
  }, [visit]);

  async function send(): Promise<void> {
    if (!text.trim() || isReplying || isSending) return;
    setSending(true);
    setProblem(undefined);
    setDraft(chat, '');
    try {
      await sendPrompt(text);
      // Whatever was typed while a new chat was being created belongs to it.
      const created = useOpenChat.getState().view?.head.id;
      if (chat === NEW_CHAT && created)
        useDrafts.setState((drafts) => ({ [created]: drafts[NEW_CHAT] ?? '', [NEW_CHAT]: '' }));
    } catch (error) {
      setDraft(chat, text + (useDrafts.getState()[chat] ?? ''));
      setProblem(errorMessage(error));
    }
    setSending(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isKey(event, 'Enter')) return;
    event.preventDefault();
    void send();
  }

  return (
    <div className="flex flex-col">
      {problem && (
        <p role="alert" className="px-4 pt-3 text-danger select-text">
          Not sent. {problem}
        </p>
      )}
      <textarea
        ref={input}
        aria-label="Message"
        dir="auto"
        rows={1}
        placeholder="Ask anything. Enter sends, Shift+Enter makes a new line."
        className="field-sizing-content max-h-[35vh] resize-none px-4 pt-3 pb-1.5 text-body outline-none"
        value={text}
        onChange={(event) => setDraft(chat, event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center justify-between gap-2 px-2.5 pb-2.5">
        <ModelPicker onSetUp={onSetUp} />
        <button
          type="button"
          aria-label={isReplying ? 'Stop' : 'Send'}
          disabled={!isReplying && !text.trim()}
          className="grid size-7.5 shrink-0 place-items-center rounded-full bg-accent text-on-accent outline-offset-2 disabled:bg-hover disabled:text-muted"
          onClick={isReplying ? stopReply : send}
        >
          {isReplying ? <Square size={11} fill="currentColor" /> : <ArrowUp size={16} />}
        </button>
      </div>
    </div>
  );
}
