import type { ReactElement } from 'react';
import { describeContext } from '#shared/context/describe';
import { isTemporary, useOpenChat } from '../../chat/open-chat';
import { chosenModel } from '../../chat/turn';
import { useChatContext } from '../../focus/use-context';
import { useSettings } from '../../settings/settings';
import { Facts } from './Facts';

export function StatusOutput(): ReactElement {
  const open = useOpenChat();
  const { settings } = useSettings();
  const context = useChatContext();
  const model = chosenModel(open) ?? settings?.defaultModel;
  const facts: [string, string][] = [
    ['Chat', `${open.view?.head.id ?? 'Not started'}${isTemporary(open) ? ' (temporary)' : ''}`],
    ['Model', model?.model ?? 'None chosen'],
    ['Turns', context.exchanges.length.toLocaleString('en')],
    ['Context', describeContext(context).join('')],
    ['Tokens', `≈${context.tokens.toLocaleString('en')}`],
  ];
  return <Facts facts={facts} termClass="text-muted" />;
}
