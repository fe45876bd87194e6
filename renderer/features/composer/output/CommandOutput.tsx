import { X } from 'lucide-react';
import type { ComponentType, ReactElement } from 'react';
import { COMMANDS } from '#shared/commands';
import { SLASH_NAMES, slashUsage } from '#shared/slash';
import { closeOutput, type OutputName } from '../../../state/command-output';
import { WINDOW_COMMANDS } from '../../../state/commands';
import { IconButton } from '../../../ui/Button';
import { isKey } from '../../../ui/keys';
import { MemoryOutput } from '../../memory/MemoryOutput';
import { ChatsOutput } from './ChatsOutput';
import { ExchangesOutput } from './ExchangesOutput';
import { Facts } from './Facts';
import { StatusOutput } from './StatusOutput';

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
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it. */}
      <div key={output} tabIndex={0} className="overflow-y-auto rounded-b-xl p-1">
        <Body />
      </div>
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
