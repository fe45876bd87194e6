import { Brain } from 'lucide-react';
import type { ReactElement } from 'react';
import { chatSettings, saveChatSettings } from '../../state/chat-model';
import { useChat } from '../../state/open-chat';
import { ErrandDialog } from './ErrandDialog';

export const toggleMemory = (): Promise<void> =>
  saveChatSettings({ memory: chatSettings()?.memory === false });

export function MemorySwitch(): ReactElement {
  const isOn = useChat((open) => chatSettings(open)?.memory !== false);
  return (
    <>
      <button
        type="button"
        role="switch"
        aria-checked={isOn}
        aria-label="Memory in this chat"
        title={isOn ? 'Memory is on in this chat' : 'This chat neither loads nor writes memory'}
        className="flex h-7 shrink-0 items-center gap-1.5 rounded-md px-1.5 text-xs text-muted hover:bg-hover hover:text-text"
        onClick={toggleMemory}
      >
        <Brain size={16} className={isOn ? 'text-accent' : undefined} />
        {!isOn && 'Off'}
      </button>
      <ErrandDialog />
    </>
  );
}
