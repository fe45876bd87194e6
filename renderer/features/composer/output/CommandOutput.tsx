import { X } from 'lucide-react';
import type { ComponentType } from 'react';
import { Fragment, type ReactElement } from 'react';
import { plural } from '#shared/base/text';
import { COMMANDS } from '#shared/commands';
import { describeContext } from '#shared/context/build-context';
import { SLASH_NAMES, slashUsage } from '#shared/slash';
import { useChatModel } from '../../../state/chat-model';
import { runCommand, WINDOW_COMMANDS } from '../../../state/commands';
import { closeOutput, type OutputName } from '../../../state/layout';
import { useModelInfo } from '../../../state/models';
import { isTemporary, useChat } from '../../../state/open-chat';
import { useSections } from '../../../state/sections';
import { useChatContext } from '../../../state/use-context';
import { IconButton } from '../../../ui/Button';
import { dateAndTime } from '../../../ui/dates';
import { isKey } from '../../../ui/keys';
import { Scrolling } from '../../../ui/Parts';
import { MemoryOutput } from '../../memory/MemoryOutput';
import { ExchangesOutput } from './ExchangesOutput';
import { NumberedRow } from './NumberedRow';
import { useNumberedChats } from './numbered-chats';

const OUTPUTS: Record<OutputName, { title: string; Body: ComponentType }> = {
  help: { title: 'Commands', Body: HelpOutput },
  list: { title: 'Saved chats', Body: ChatsOutput },
  exchanges: { title: 'Exchanges', Body: ExchangesOutput },
  memory: { title: 'Found in memory', Body: MemoryOutput },
  status: { title: 'Status', Body: StatusOutput },
};

export function CommandOutput({ output, onClose }: { output: OutputName; onClose(): void }): ReactElement {
  const { title, Body } = OUTPUTS[output];
  function close(): void {
    closeOutput();
    onClose();
  }
  return (
    <section
      aria-label={title}
      className="popup flex min-h-0 flex-col"
      onKeyDown={(event) => {
        if (!isKey(event, 'Escape')) return;
        event.preventDefault();
        close();
      }}
    >
      <div className="flex items-center justify-between border-b py-1 pr-1.5 pl-4">
        <h2 aria-live="polite" className="font-medium">
          {title}
        </h2>
        <IconButton icon={X} label="Close" onClick={close} />
      </div>
      <Scrolling key={output} className="rounded-b-xl p-1">
        <Body />
      </Scrolling>
    </section>
  );
}

function HelpOutput(): ReactElement {
  const names = SLASH_NAMES.filter(({ id }) => WINDOW_COMMANDS.includes(id));
  return (
    <Facts
      facts={names.map((each) => [slashUsage(each), COMMANDS[each.id].label])}
      termClass="font-mono text-[13px]"
    />
  );
}

export function ChatsOutput(): ReactElement {
  const { rows = [], total } = useNumberedChats();
  return (
    <>
      {rows.map(({ number, title, updated }) => (
        <NumberedRow
          key={number}
          number={number}
          text={title}
          note={dateAndTime(updated)}
          onClick={() => runCommand('load-numbered', String(number))}
        />
      ))}
      <p className="px-3 py-1.5 text-xs text-muted">
        {total > rows.length &&
          `The latest ${rows.length} of ${plural(total, 'chat')}; search finds the rest. `}
        {total > 0 ? '/load N opens one, and /del N moves it to the Trash.' : 'There are no saved chats yet.'}
      </p>
    </>
  );
}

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

export function Facts({ facts, termClass }: { facts: [string, string][]; termClass: string }): ReactElement {
  return (
    <dl className="grid grid-cols-[9rem_1fr] items-baseline gap-x-3 gap-y-1.5 px-3 py-2 select-text">
      {facts.map(([term, value]) => (
        <Fragment key={term}>
          <dt className={termClass}>{term}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
