import type { ReactElement } from 'react';
import { COMMANDS } from '#shared/commands';
import { type SlashName, slashUsage } from '#shared/slash';
import type { OptionList } from '../../ui/use-option-list';

export function SlashMenu({
  names,
  list,
}: {
  names: SlashName[];
  list: OptionList<SlashName>;
}): ReactElement {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: only keeps the focus in the text box during a click.
    <div
      {...list.listProps('Slash commands')}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
      tabIndex={0}
      className="popup overflow-y-auto p-1"
      onMouseDown={(event) => event.preventDefault()}
    >
      {names.map((each, position) => (
        <div
          key={each.name}
          {...list.optionProps(position)}
          className="flex items-baseline gap-3 rounded-lg px-3 py-1.5 aria-selected:bg-hover"
        >
          <span className="w-36 shrink-0 font-mono text-[13px]">{slashUsage(each)}</span>
          <span className="truncate text-muted">{COMMANDS[each.id].label}</span>
        </div>
      ))}
    </div>
  );
}
