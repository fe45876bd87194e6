import Fuse from 'fuse.js';
import { Check } from 'lucide-react';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import { compactNumber, dollars } from '#shared/base/text';
import type { ModelChoice } from '#shared/chat/schema';
import { type ModelInfo, modelKey, overridden } from '#shared/models/model';
import type { ProviderStatus } from '#shared/settings';
import { call } from '../../state/api';
import { useChatModel } from '../../state/chat-model';
import { useSettings } from '../../state/settings';
import { useOptionList } from '../../ui/use-option-list';

type Entry = ModelChoice & { label: string; facts?: string };

interface ModelListProps {
  providers: ProviderStatus[];
  /** Given when several can be chosen. Otherwise the chat's own is marked. */
  chosen?: ModelChoice[];
  onChoose(model: ModelChoice): void;
}

export default function ModelList({ providers, chosen, onChoose }: ModelListProps): ReactElement {
  const [query, setQuery] = useState('');
  const [fetched, setFetched] = useState<Record<string, ModelInfo[]>>({});
  const [problems, setProblems] = useState<Record<string, string>>({});
  const current = useChatModel();
  const marked = (chosen ?? (current ? [current] : [])).map(modelKey);
  const overrides = useSettings(({ settings }) => settings?.modelOverrides);

  useEffect(() => {
    for (const { id } of providers) {
      call('providers.models', { id }).then(
        (models) => setFetched((all) => ({ ...all, [id]: models })),
        (error) => setProblems((all) => ({ ...all, [id]: errorMessage(error) })),
      );
    }
  }, [providers]);

  const entries = useMemo((): Entry[] => {
    const all = providers.flatMap(({ id, name }) =>
      (fetched[id] ?? []).map((info) => {
        const choice = { provider: id, model: info.id };
        return {
          ...choice,
          label: providers.length > 1 ? name : '',
          facts: factsOf(overridden(info, overrides?.[modelKey(choice)])),
        };
      }),
    );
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
  }, [providers, fetched, overrides, query]);
  const isLoading = providers.some(({ id }) => !fetched[id] && !problems[id]);

  const list = useOptionList(entries, ({ provider, model }) => {
    onChoose({ provider, model });
    setQuery('');
  });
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
            className="flex items-center gap-2 rounded-lg px-2.5 py-1.5 aria-selected:bg-hover"
          >
            <Check
              size={14}
              role="img"
              aria-label={chosen ? 'Chosen' : 'In use'}
              className={marked.includes(modelKey(entry)) ? 'text-accent' : 'invisible'}
            />
            <span className="truncate">{entry.model}</span>
            <span className="min-w-24 flex-1 truncate text-right text-xs text-muted">
              {[entry.facts, entry.label].filter(Boolean).join(' · ')}
            </span>
          </div>
        ))}
      </div>
      <div role="status" className="shrink-0 text-xs *:px-3.5 *:py-2">
        {isLoading && <p className="text-muted">Fetching models…</p>}
        {Object.entries(problems).map(([id, problem]) => (
          <p key={id} className="text-danger">
            {problem}
          </p>
        ))}
      </div>
    </>
  );
}

function factsOf({ contextWindow, prices, isPriceEstimated }: ModelInfo): string {
  const { input = 0, output = 0 } = prices?.[0] ?? {};
  const price =
    input + output > 0 &&
    `${dollars(input)} in, ${dollars(output)} out${isPriceEstimated ? ' (estimated)' : ''}`;
  return [contextWindow && compactNumber(contextWindow), price].filter(Boolean).join(' · ');
}
