import { Clipboard, TextSelect } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { COMMANDS, type CommandId } from '#shared/commands';
import { runCommand } from '../../state/commands';
import { useDrafts, useSending } from '../../state/drafts';
import { fetchView, useChat, useDraftKey } from '../../state/open-chat';
import { useLatest } from '../../state/use-answer';
import { isKey, shortcutLabel } from '../../ui/keys';
import { continueInMainWindow, takeOffer, useQuickAsk } from './comings-and-goings';

export const CONTINUE_KEY = 'CmdOrCtrl+O';
const PREVIEW_CHARACTERS = 120;
const SOURCES = {
  selection: { icon: TextSelect, label: 'Use the selection' },
  clipboard: { icon: Clipboard, label: 'Use the clipboard' },
};

// Not Tab, with which someone on their way to a button would take it unawares.
const offerKey = (position: number): string => `CmdOrCtrl+${position + 1}`;

/** The selection and the clipboard, until a prompt is sent. */
export function Offers(): ReactNode {
  const offers = useQuickAsk((state) => state.offers);
  const key = useDraftKey();
  const files = useDrafts((drafts) => drafts[key]?.files);
  const isSending = useSending((all) => all[key] !== undefined);

  useEffect(() => {
    if (isSending) useQuickAsk.setState({ offers: [] });
  }, [isSending]);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const offer = offers.find((_, position) => isKey(event, offerKey(position)));
      if (offer) takeOffer(offer);
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, [offers]);

  return (
    <div className="flex shrink-0 gap-2 px-6 pb-2 empty:hidden line:px-4">
      {offers.map((offer, position) => {
        if (files?.some(({ text }) => text === offer.text)) return null;
        const { icon: Icon, label } = SOURCES[offer.source];
        return (
          <button
            key={offer.source}
            type="button"
            title={`${label}. It is not sent unless you do.`}
            className="flex max-w-80 min-w-0 items-center gap-2 rounded-full border border-dashed border-idle px-2.5 py-1 text-xs text-muted hover:bg-hover"
            onClick={() => takeOffer(offer)}
          >
            <Icon size={13} />
            <span className="shrink-0 text-text">{label}</span>
            <span dir="auto" className="truncate">
              {offer.text.trim().slice(0, PREVIEW_CHARACTERS)}
            </span>
            <kbd className="shrink-0 font-sans">{shortcutLabel(offerKey(position))}</kbd>
          </button>
        );
      })}
    </div>
  );
}

/** What can be done from here, each with its key. The window is moved by it. */
export function QuickAskBar(): ReactElement {
  const hasChat = useChat(({ view }) => view !== undefined);
  const visit = useChat((open) => open.visit);
  const key = useDraftKey();
  const hasQuestion = useDrafts((drafts) => !hasChat && Boolean(drafts[key]?.text.trim()));
  const last = useQuickAsk((state) => state.last);
  // It may have been renamed or deleted since. Asked at each opening, this follows no change in between.
  const title = useLatest(
    async () => last && (await fetchView(last).catch(() => {}))?.head.title,
    [last, visit],
  );
  const command = (id: CommandId, label: string): ReactElement => (
    <Action label={label} shortcut={COMMANDS[id].shortcut ?? ''} onClick={() => runCommand(id)} />
  );
  return (
    <div className="flex shrink-0 items-center gap-1 border-t bg-sidebar px-2.5 py-1 text-xs [app-region:drag]">
      {hasChat && command('copy-answer', 'Copy')}
      {hasChat ? command('new-chat', 'New') : !hasQuestion && title && command('back', `Back to “${title}”`)}
      {hasQuestion && command('ask-history', 'Answer from your chats')}
      {command('search', 'Search')}
      <span className="flex-1" />
      <Action label="Continue in the main window" shortcut={CONTINUE_KEY} onClick={continueInMainWindow} />
    </div>
  );
}

function Action({
  label,
  shortcut,
  onClick,
}: {
  label: string;
  shortcut: string;
  onClick(): void;
}): ReactElement {
  return (
    <button
      type="button"
      className="flex max-w-64 min-w-0 gap-1.5 rounded-md px-1.5 py-1 hover:bg-hover [app-region:no-drag]"
      onClick={onClick}
    >
      <span className="truncate">{label}</span>
      <kbd className="shrink-0 font-sans text-muted">{shortcutLabel(shortcut)}</kbd>
    </button>
  );
}
