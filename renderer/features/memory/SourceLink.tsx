import type { ReactElement } from 'react';
import { closeDialog } from '../../state/layout';
import { openChat } from '../../state/open-chat';
import { Button } from '../../ui/Button';

export function SourceLink({ chat, message }: { chat: string; message?: string }): ReactElement {
  const open = (): Promise<void> => openChat({ chat }, message ? { message } : undefined).then(closeDialog);
  return (
    <Button look="link" onClick={open}>
      Open the chat
    </Button>
  );
}
