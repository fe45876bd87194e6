import Fuse from 'fuse.js';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import type { ModelChoice } from '#shared/chat/schema';
import type { ProviderStatus } from '#shared/settings';
import { errorMessage } from '#shared/text';
import { call } from '../api';
import { useOptionList } from '../ui/use-option-list';

type Entry = ModelChoice & { label: string };

interface ModelListProps {
  providers: ProviderStatus[];
  onChoose(model: ModelChoice): void;
}

export default function ModelList({ providers, onChoose }: ModelListProps): ReactElement {
  const [query, setQuery] = useState('');
  const [fetched, setFetched] = useState<Record<string, Entry[]>>({});
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    for (const { id, name } of providers) {
      call('providers.models', { id }).then(
        (models) =>
          setFetched((all) => ({
            ...all,
            [id]: models.map((model) => ({ provider: id, model: model.id, label: name })),
          })),
        (error) => setProblem(errorMessage(error)),
      );
    }
  }, [providers]);

  const entries = useMemo(() => {
    const all = providers.flatMap(({ id }) => fetched[id] ?? []);
    const name = query.trim();
    if (!name) return all;
    const matches = new Fuse(all, { keys: ['model', 'label'], threshold: 0.3, ignoreLocation: true }).search(
      name,
    );
    // A server may take names that it does not list.
    const typed = providers.map(({ id, name: label }) => ({
      provider: id,
      model: name,
      label: `as typed, on ${label}`,
    }));
    return [...matches.map(({ item }) => item), ...(all.some(({ model }) => model === name) ? [] : typed)];
  }, [providers, fetched, query]);

  const list = useOptionList(entries, ({ provider, model }) => onChoose({ provider, model }));
  return (
    <>
      <input
        {...list.inputProps}
        aria-label="Find a model"
        placeholder="Find a model"
        className="border-b px-3.5 py-2.5 outline-none"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <div {...list.listProps('Models')} className="overflow-y-auto p-1">
        {entries.map((entry, position) => (
          <div
            key={`${entry.provider} ${entry.model}`}
            {...list.optionProps(position)}
            className="flex items-baseline justify-between gap-3 rounded-lg px-2.5 py-1.5 aria-selected:bg-hover"
          >
            <span className="truncate">{entry.model}</span>
            <span className="max-w-1/2 shrink-0 truncate text-xs text-muted">{entry.label}</span>
          </div>
        ))}
      </div>
      {problem && <p className="border-t px-3.5 py-2 text-xs text-danger">{problem}</p>}
    </>
  );
}
