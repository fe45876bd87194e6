import { Globe, Wrench } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { KINDS } from '#shared/models/kinds';
import { useChatModel } from '../../state/chat-model';
import { replyIn, useLiveReplies } from '../../state/live-replies';
import { opened, useChat } from '../../state/open-chat';
import { useSettings } from '../../state/settings';
import { Button, IconButton } from '../../ui/Button';
import { lazy } from '../../ui/on-first-use';
import { Popover } from '../../ui/Popover';
import { APPROVAL_ID } from './ToolCall';
import { chooseTools, useChosenTools } from './tool-state';

const ToolChoices = lazy(() => import('./ToolChoices'));

const SWITCHED_ON = 'bg-accent-wash text-accent!';

/** In the composer: what the open chat's model may use. */
export function ToolButtons(): ReactElement | null {
  const [isOpen, setOpen] = useState(false);
  const { servers = [], web_search: searchesWeb = false } = useChosenTools();
  const choice = useChatModel();
  const { providers = [], settings } = useSettings();
  const kind = providers.find(({ id }) => id === choice?.provider)?.kind;
  const usesServers = settings?.toolServers.some(({ name }) => servers.includes(name));
  if (providers.length === 0) return null;
  return (
    <>
      <Popover
        label="Tools in this chat"
        isOpen={isOpen}
        onOpenChange={setOpen}
        side="top"
        className="w-80 gap-3 overflow-y-auto p-4"
        trigger={<IconButton icon={Wrench} label="Tools" className={usesServers ? SWITCHED_ON : undefined} />}
      >
        <ToolChoices onLeave={() => setOpen(false)} />
      </Popover>
      {kind && KINDS[kind].searchesWeb && (
        <IconButton
          icon={Globe}
          label="Web search"
          role="switch"
          aria-checked={searchesWeb}
          className={searchesWeb ? SWITCHED_ON : undefined}
          onClick={() => chooseTools({ web_search: !searchesWeb })}
        />
      )}
      <ApprovalLink />
    </>
  );
}

/** The question may be out of sight, below a long reply. */
function ApprovalLink(): ReactElement | null {
  const chat = useChat(({ view }) => view?.head.id ?? '');
  const message = useLiveReplies(
    (replies) => replyIn(replies, chat)?.calling?.question && replyIn(replies, chat)?.message.id,
  );
  if (!message) return null;
  function goThere(message: string): void {
    const question = document.getElementById(APPROVAL_ID);
    if (question) question.focus();
    else opened().setState({ target: { message } });
  }
  return (
    <Button look="link" className="px-1.5 text-[13px]" onClick={() => goThere(message)}>
      Waiting for you
    </Button>
  );
}
