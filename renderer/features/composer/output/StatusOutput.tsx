import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import { describeContext } from '#shared/context/describe';
import { useChatModel } from '../../../state/chat-model';
import { useModelInfo } from '../../../state/models';
import { isTemporary, useChat } from '../../../state/open-chat';
import { useSections } from '../../../state/sections';
import { useChatContext } from '../../../state/use-context';
import { Facts } from './Facts';

export function StatusOutput(): ReactElement {
  const open = useChat((chat) => chat);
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
