import {
  BookmarkPlus,
  Brain,
  ClipboardType,
  Columns2,
  Ellipsis,
  Focus,
  GitFork,
  Link,
  Share,
  Shuffle,
} from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { messageAddress } from '#shared/chat/message-link';
import type { ShownMessage } from '#shared/chat-view';
import { COMMANDS } from '#shared/commands';
import { call } from '../../state/api';
import { chooseModelsFor } from '../../state/compare';
import { shareOpenChat } from '../../state/export-chats';
import { isQuickAsk } from '../../state/layout';
import { moveFocus } from '../../state/move-focus';
import type { ChatState } from '../../state/open-chat';
import { isTemporary, openChat, useChat, useChatState } from '../../state/open-chat';
import { positionIn } from '../../state/positions';
import { startPromotion } from '../../state/promotion';
import { showSavedPrompts } from '../../state/saved-prompts';
import { useSettings } from '../../state/settings';
import { answerAgain } from '../../state/turn';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu';
import { lazy } from '../../ui/on-first-use';
import { notify } from '../../ui/Toasts';

const ModelList = lazy(() => import('../models/ModelList'));

async function copyRichText(markdown: string): Promise<void> {
  const { richText } = await import('../markdown/rich-text');
  await navigator.clipboard.write([
    new ClipboardItem({ 'text/plain': markdown, 'text/html': richText(markdown) }),
  ]);
  notify('Copied as rich text');
}

async function copyLink(chat: string, message: string): Promise<void> {
  await navigator.clipboard.writeText(messageAddress(chat, message));
  notify('Copied a link to this message');
}

function focusFrom(state: ChatState, id: string): Promise<void> {
  return moveFocus(positionIn(state.getState().view?.outline.messages ?? [], id), state);
}

interface MessageMenuProps {
  chat: string;
  message: ShownMessage;
  /** The prompt that the message answers, if that can be answered again now. */
  prompt?: string;
}

/** The actions that are wanted less often. */
export function MessageMenu({ chat, message, prompt }: MessageMenuProps): ReactElement {
  const state = useChatState();
  const { id, role, content } = message;
  const providers = useSettings((settings) => settings.providers);
  const canPromote = useChat((open) => !isQuickAsk && !isTemporary(open));
  const asked = role === 'user' ? id : prompt;
  const isSaved = useChat((open) => !isTemporary(open));
  const isCopyable = role === 'assistant' && !!content;
  const [isChoosingModel, setChoosingModel] = useState(false);
  const fork = async (): Promise<void> => openChat(await call('chat.fork', { id: chat, message: id }));
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="More" />}>
        {isCopyable && (
          <MenuItem icon={ClipboardType} onClick={() => copyRichText(content)}>
            Copy as rich text
          </MenuItem>
        )}
        {isSaved && (
          <MenuItem icon={Link} onClick={() => copyLink(chat, id)}>
            Copy link
          </MenuItem>
        )}
        {canPromote && (
          <MenuItem icon={Share} onClick={() => shareOpenChat(id)}>
            {COMMANDS.share.label}
          </MenuItem>
        )}
        {(isSaved || isCopyable) && <MenuSeparator />}
        {prompt && !!providers?.length && (
          <MenuItem icon={Shuffle} onClick={() => setChoosingModel(true)}>
            Answer with another model…
          </MenuItem>
        )}
        {asked && !isQuickAsk && (
          <MenuItem icon={Columns2} onClick={() => chooseModelsFor({ chat, prompt: asked })}>
            Try on my past…
          </MenuItem>
        )}
        {role === 'user' && (
          <MenuItem icon={Focus} onClick={() => focusFrom(state, id)}>
            Focus from here
          </MenuItem>
        )}
        <MenuItem icon={GitFork} onClick={fork}>
          Fork from here
        </MenuItem>
        {canPromote && content && <MenuSeparator />}
        {canPromote && content && (
          <MenuItem icon={BookmarkPlus} onClick={() => showSavedPrompts(content)}>
            Save as a prompt…
          </MenuItem>
        )}
        {canPromote && content && (
          <MenuItem icon={Brain} onClick={() => startPromotion(message, state)}>
            Remember…
          </MenuItem>
        )}
      </Menu>
      {isChoosingModel && prompt && providers && (
        <Dialog title="Answer with another model" onClose={() => setChoosingModel(false)} className="w-lg">
          <ModelList
            providers={providers}
            onChoose={(model) => {
              setChoosingModel(false);
              void answerAgain(state, prompt, model);
            }}
          />
        </Dialog>
      )}
    </>
  );
}
