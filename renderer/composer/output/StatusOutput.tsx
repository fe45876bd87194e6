import type { ReactElement } from 'react';
import { describeContext } from '#shared/context/describe';
import { plural } from '#shared/text';
import { useChatModel } from '../../chat/chat-model';
import { isTemporary, useOpenChat } from '../../chat/open-chat';
import { useSections } from '../../context/sections';
import { useChatContext } from '../../focus/use-context';
import { useModelInfo } from '../../settings/models';
import { Facts } from './Facts';

export function StatusOutput(): ReactElement {
  const open = useOpenChat();
  const context = useChatContext();
  const model = useChatModel();
  const size = useModelInfo(model)?.contextWindow;
  const sections = useSections((all) => all.sections);
  const facts: [string, string][] = [
    ['Chat', `${open.view?.head.id ?? 'Not started'}${isTemporary(open) ? ' (temporary)' : ''}`],
    ['Model', model?.model ?? 'None chosen'],
    ['Turns', context.exchanges.length.toLocaleString('en')],
    ['Context', describeContext(context).join('')],
    ['Tokens', `≈${context.tokens.toLocaleString('en')}${size ? ` of ${size.toLocaleString('en')}` : ''}`],
  ];
  for (const { kind, label, tokens, detail } of sections)
    if (kind !== 'file') facts.push([label, detail ?? `≈${plural(tokens, 'token')}`]);
  const files = sections.filter(({ kind, tokens }) => kind === 'file' && tokens > 0);
  if (files.length > 0) facts.push(['Files', files.map(({ label }) => label).join(', ')]);
  return <Facts facts={facts} termClass="text-muted" />;
}
