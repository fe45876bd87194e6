import type { ReactElement } from 'react';
import { describeContext } from '#shared/context/describe';
import { useChatModel } from '../../chat/chat-model';
import { isTemporary, useOpenChat } from '../../chat/open-chat';
import { useChatContext } from '../../focus/use-context';
import { useModelInfo } from '../../settings/models';
import { Facts } from './Facts';

export function StatusOutput(): ReactElement {
  const open = useOpenChat();
  const context = useChatContext();
  const model = useChatModel();
  const size = useModelInfo(model)?.contextWindow;
  const facts: [string, string][] = [
    ['Chat', `${open.view?.head.id ?? 'Not started'}${isTemporary(open) ? ' (temporary)' : ''}`],
    ['Model', model?.model ?? 'None chosen'],
    ['Turns', context.exchanges.length.toLocaleString('en')],
    ['Context', describeContext(context).join('')],
    ['Tokens', `≈${context.tokens.toLocaleString('en')}${size ? ` of ${size.toLocaleString('en')}` : ''}`],
  ];
  return <Facts facts={facts} termClass="text-muted" />;
}
