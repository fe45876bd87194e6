import { groupBy, sortBy, xor } from 'es-toolkit';
import { type ReactElement, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { OfferedItem } from '#shared/projects';
import { call } from '../../state/api';
import { showSetUp } from '../../state/projects';
import { useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Folded } from '../../ui/Folded';
import { Checkbox } from '../../ui/Form';
import { Problem, useAttempt } from '../../ui/Problem';

const KINDS = { project: 'Project', instructions: 'Instructions', document: 'Document', memory: 'Memory' };

const groupOf = ({ agent, project = '' }: OfferedItem): string => `${agent}/${project}`;

/** What imports found besides chats, to name, keep or drop. */
export default function SetUpDialog(): ReactElement {
  const { value = [], problem: unread } = useOutcome('setUp.list', undefined);
  const [dropped, setDropped] = useState<string[]>([]);
  const [names, setNames] = useState<Record<string, string>>({});
  const [isBusy, setBusy] = useState(false);
  const [problem, attempt] = useAttempt();
  const items = sortBy(value, [({ project }) => !!project, ({ kind }) => Object.keys(KINDS).indexOf(kind)]);
  const groups = groupBy(items, groupOf);
  const projectOf = (item: OfferedItem): OfferedItem | undefined =>
    groups[groupOf(item)]?.find(({ kind }) => kind === 'project');
  const isKept = (item: OfferedItem): boolean =>
    ![item.id, projectOf(item)?.id].some((id) => id && dropped.includes(id));
  const toggle = (item: OfferedItem): void => setDropped(xor(dropped, [item.id]));

  async function decide(): Promise<void> {
    setBusy(true);
    const decisions = items.map((item) => ({
      id: item.id,
      keep: isKept(item),
      name: names[item.id]?.trim(),
    }));
    await call('setUp.decide', decisions).finally(() => setBusy(false));
    showSetUp(false);
  }

  function heading(first: OfferedItem): ReactElement {
    const source = agentLabel(first.agent);
    if (first.kind !== 'project')
      return (
        <h3 className="font-semibold">{first.project ?? `From ${source}, to remember in every chat`}</h3>
      );
    return (
      <>
        <div className="flex items-center gap-2">
          <input
            type="checkbox"
            aria-label={`Keep ${first.project}`}
            checked={isKept(first)}
            onChange={() => toggle(first)}
          />
          <input
            dir="auto"
            aria-label={`Name of ${first.project}`}
            maxLength={100}
            disabled={!isKept(first)}
            className="field flex-1 font-semibold disabled:opacity-50"
            value={names[first.id] ?? first.project}
            onChange={({ target }) => setNames({ ...names, [first.id]: target.value })}
          />
        </div>
        <p className="truncate pl-6 text-xs text-muted">
          {[`${source} project`, first.text, ...first.titles].filter(Boolean).join(' · ')}
        </p>
      </>
    );
  }

  return (
    <Dialog title="Bring your set-up" onClose={() => showSetUp(false)} className="w-2xl">
      <div className="flex flex-col gap-5 overflow-y-auto p-5">
        <p className="text-muted">
          No model sees any of this until you keep it. What you untick is dropped, and its chats stay.
        </p>
        {Object.entries(groups).map(([key, group]) => (
          <div key={key} className="flex flex-col gap-1.5">
            {heading(group[0] as OfferedItem)}
            {group
              .filter((item) => item.kind !== 'project' && isKept(projectOf(item) ?? { ...item, id: '' }))
              .map((item) => (
                <div key={item.id} className={item.project ? 'pl-6' : undefined}>
                  <Checkbox
                    label={item.name ?? KINDS[item.kind]}
                    checked={isKept(item)}
                    onChange={() => toggle(item)}
                  />
                  <div className="pl-5.5 [&_summary]:max-w-full">
                    <Folded label={<span className="truncate">{item.text.slice(0, 200)}</span>}>
                      <p dir="auto" className="wrap-anywhere whitespace-pre-wrap text-text select-text">
                        {item.text}
                      </p>
                    </Folded>
                  </div>
                </div>
              ))}
          </div>
        ))}
      </div>
      <div className="flex items-center justify-end gap-2 border-t px-5 py-3">
        <Problem text={problem ?? unread} className="flex-1" />
        <Button onClick={() => showSetUp(false)}>Later</Button>
        <Button look="primary" disabled={isBusy || items.length === 0} onClick={() => attempt(decide())}>
          {items.some(isKept) ? 'Keep what is ticked' : 'Drop it all'}
        </Button>
      </div>
    </Dialog>
  );
}
