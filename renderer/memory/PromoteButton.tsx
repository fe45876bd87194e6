import { Brain } from 'lucide-react';
import type { ReactNode } from 'react';
import { isQuickAsk } from '../app/window-kind';
import { isTemporary, useOpenChat } from '../chat/open-chat';
import type { ActionProps } from '../transcript/MessageActions';
import { IconButton } from '../ui/Button';
import { startPromotion } from './promotion';

export function PromoteButton({ message }: ActionProps): ReactNode {
  const isSaved = useOpenChat((open) => !isTemporary(open));
  if (isQuickAsk || !isSaved || !message.content) return null;
  return <IconButton icon={Brain} label="Promote to memory" onClick={() => startPromotion(message)} />;
}
