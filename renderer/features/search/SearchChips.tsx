import { X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { Labels } from '#shared/search';
import { NOTE_AGENT, type Operator, operatorText } from '#shared/search-operators';
import { useAnswer } from '../../state/use-answer';
import { Menu, MenuItem } from '../../ui/Menu';
import { type ChipsProps, DateRange } from './DateRange';
import { setChip, setOrder, useSearchState } from './search-state';

const CHIP = 'flex h-6 shrink-0 items-center gap-1 rounded-full border px-2.5 text-xs';
export const IDLE = `${CHIP} text-muted hover:bg-hover hover:text-text`;
export const CHOSEN = `${CHIP} border-transparent bg-accent-wash text-accent`;

type Choice = [label: string, operator: Operator, value: string];

const TIMES: Choice[] = [
  ['Past day', 'since', '1d'],
  ['Past week', 'since', '7d'],
  ['Past month', 'since', '30d'],
  ['Past year', 'since', '1y'],
  ['Over a month ago', 'before', '30d'],
  ['Over a year ago', 'before', '1y'],
];
const WRITERS: Choice[] = [
  ['You', 'role', 'user'],
  ['The model', 'role', 'assistant'],
  ['A tool', 'role', 'tool'],
];

function menusOf({ agents, projects, tags }: Labels, moreSources: Choice[]): Record<string, Choice[]> {
  return {
    Source: [...agents.map(({ name }): Choice => [agentLabel(name), 'agent', name]), ...moreSources],
    Project: projects.map(({ name }) => [name, 'project', name]),
    Tag: tags.map(({ name }) => [name, 'tag', name]),
    Date: TIMES,
    'Written by': WRITERS,
  };
}

/** A filter in force. */
export function Chip({ text, onRemove }: { text: string; onRemove(): void }): ReactElement {
  return (
    <button type="button" aria-label={`Remove ${text}`} className={`${CHOSEN} pr-1.5`} onClick={onRemove}>
      <span className="max-w-44 truncate">{text}</span>
      <X size={12} />
    </button>
  );
}

/** The filters in force, and menus for the others. */
export function FilterMenus({
  labels = { agents: [], projects: [], tags: [] },
  moreSources = [],
  ...props
}: ChipsProps & { labels?: Labels; moreSources?: Choice[] }): ReactElement {
  const { chips, setChip, onChange } = props;
  const [isPickingDates, setPickingDates] = useState(false);
  const change = (operator: Operator, value?: string): void => {
    setChip(operator, value);
    onChange();
  };

  return (
    <>
      {Object.entries(chips).map(([operator, value]) => (
        <Chip
          key={operator}
          text={operatorText(operator, value)}
          onRemove={() => change(operator as Operator)}
        />
      ))}
      {Object.entries(menusOf(labels, moreSources))
        .filter(([, choices]) => choices.some(([, operator]) => !chips[operator]))
        .map(([name, choices]) => (
          <Menu
            key={name}
            trigger={
              <button type="button" className={IDLE}>
                {name}
              </button>
            }
          >
            {choices.map(([label, operator, value]) => (
              <MenuItem key={label + value} onClick={() => change(operator, value)}>
                {label}
              </MenuItem>
            ))}
            {choices === TIMES && (
              <MenuItem onClick={() => setPickingDates(true)}>Between two dates…</MenuItem>
            )}
          </Menu>
        ))}
      {isPickingDates && <DateRange {...props} onClose={() => setPickingDates(false)} />}
    </>
  );
}

/** The search dialog's filters, and its order. */
export function SearchChips({ onChange }: { onChange(): void }): ReactElement {
  const chips = useSearchState((state) => state.chips);
  const order = useSearchState((state) => state.order);
  const labels = useAnswer('library.labels', undefined);
  return (
    <div className="flex max-w-[72%] flex-wrap items-center justify-end gap-1.5 py-2">
      <FilterMenus
        chips={chips}
        labels={labels}
        moreSources={[['Memory', 'agent', NOTE_AGENT]]}
        setChip={setChip}
        onChange={onChange}
      />
      <button
        type="button"
        title={order === 'best' ? 'Sort by newest' : 'Sort by best match'}
        className={IDLE}
        onClick={() => {
          setOrder(order === 'best' ? 'newest' : 'best');
          onChange();
        }}
      >
        {order === 'best' ? 'Best match' : 'Newest'}
      </button>
    </div>
  );
}
