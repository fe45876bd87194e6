import { clsx } from 'clsx';
import { Archive } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { Labels } from '#shared/search';
import { showView, useList } from '../../state/list-state';
import { askName } from '../../state/projects';
import { Button } from '../../ui/Button';
import { Popover } from '../../ui/Popover';
import { LabelPicker, useLabels } from '../organise/LabelPicker';

interface Facet {
  field: 'agent' | 'project' | 'tag';
  labels: keyof Labels;
  name: string;
  whenNone: string;
}

const FACETS: Facet[] = [
  { field: 'agent', labels: 'agents', name: 'Source', whenNone: 'There are no chats yet.' },
  { field: 'project', labels: 'projects', name: 'Project', whenNone: 'Right-click a chat to give it one.' },
  { field: 'tag', labels: 'tags', name: 'Tag', whenNone: 'Right-click a chat to tag it.' },
];

const chip = (isOn: boolean): string =>
  clsx(
    'flex h-6 max-w-full items-center gap-0.5 rounded-full border px-2.5 text-xs',
    isOn ? 'border-transparent bg-accent-wash font-medium text-accent' : 'text-muted hover:bg-hover',
  );

export function FilterChips(): ReactElement {
  const view = useList((list) => list.view);
  const isAll = !Object.values(view).some(Boolean);
  return (
    <fieldset aria-label="Filter the list" className="flex min-w-0 flex-wrap gap-1 pr-1.5 pl-3.5 py-1.5">
      <button type="button" aria-pressed={isAll} className={chip(isAll)} onClick={() => showView({})}>
        All
      </button>
      {FACETS.map((facet) => (
        <FacetChip key={facet.field} facet={facet} />
      ))}
      {view.archived && (
        <button
          type="button"
          aria-pressed
          className={clsx(chip(true), 'gap-1')}
          onClick={() => showView({ ...view, archived: undefined })}
        >
          <Archive size={12} />
          Archived
        </button>
      )}
    </fieldset>
  );
}

function FacetChip({ facet }: { facet: Facet }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const chosen = useList(({ view }) => view[facet.field]);
  const { field } = facet;
  const shown = chosen && nameIn(facet, chosen);
  return (
    <Popover
      label={facet.name}
      isOpen={isOpen}
      onOpenChange={setOpen}
      className="w-60"
      trigger={
        <button type="button" aria-label={shown && `${facet.name}: ${shown}`} className={chip(!!chosen)}>
          <span className="truncate">{shown ?? facet.name}</span>
        </button>
      }
    >
      <FacetChoices facet={facet} onDone={() => setOpen(false)} />
      {chosen && field !== 'agent' && (
        <Button
          look="link"
          className="m-2 self-start px-1.5"
          onClick={() => {
            setOpen(false);
            askName(field, chosen);
          }}
        >
          Rename or merge…
        </Button>
      )}
    </Popover>
  );
}

function FacetChoices({ facet, onDone }: { facet: Facet; onDone(): void }): ReactElement {
  const view = useList((list) => list.view);
  const chosen = view[facet.field];
  const noun = facet.name.toLowerCase();
  return (
    <LabelPicker
      noun={noun}
      labels={useLabels()?.[facet.labels]}
      nameOf={(name) => nameIn(facet, name)}
      none={chosen && `Any ${noun}`}
      whenEmpty={facet.whenNone}
      stateOf={(name) => name === chosen}
      onChoose={(name) => {
        showView({ ...view, [facet.field]: name || undefined });
        onDone();
      }}
    />
  );
}

const nameIn = ({ field }: Facet, name: string): string => (field === 'agent' ? agentLabel(name) : name);
