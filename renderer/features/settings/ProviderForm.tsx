import type { ReactElement } from 'react';
import { useEffect, useState } from 'react';
import { coded, errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import { baseUrlFrom, KIND_NAMES, KINDS, kindOfKey, type ProviderKind } from '#shared/models/kinds';
import type { ModelInfo } from '#shared/models/model';
import type { Provider, ProviderStatus } from '#shared/settings';
import { call } from '../../state/api';
import { defaultModel } from '../../state/models';
import { useNewProvider } from '../../state/settings';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Form';

interface ProviderFormProps {
  existing?: ProviderStatus;
  /** There is no other provider. */
  isFirst: boolean;
  onDone(): void;
}

export function ProviderForm({ existing, isFirst, onDone }: ProviderFormProps): ReactElement {
  const [tag] = useState(() => crypto.randomUUID().slice(0, 8));
  const [chosenKind, setKind] = useState(existing?.kind ?? useNewProvider.getState().kind);
  const [name, setName] = useState(existing?.name ?? '');
  const [address, setAddress] = useState(existing?.baseUrl ?? '');
  const [key, setKey] = useState('');
  const [result, setResult] = useState<{ text: string; isError?: boolean }>();
  useEffect(() => useNewProvider.setState({ kind: undefined }), []);

  // A key is never tried anywhere to find out whose it is.
  const kind = chosenKind ?? kindOfKey(key) ?? (address.trim() ? 'compatible' : undefined);
  // People read it in chat files and daily logs.
  const id = existing?.id ?? `${kind}-${tag}`;
  const baseUrl = kind ? baseUrlFrom(address, kind) : '';
  const usualName = kind && (kind === 'compatible' ? URL.parse(baseUrl)?.host : KINDS[kind].name);

  function filledIn(): { provider: Provider; key?: string } {
    if (!kind) throw coded('providerUnchosen');
    const owner = kindOfKey(key);
    if (owner && owner !== kind && baseUrl === KINDS[kind].baseUrl)
      throw coded('keyOfAnother', { owner: KINDS[owner].name, chosen: KINDS[kind].name });
    return {
      provider: { id, kind, name: name.trim() || usualName || 'Server', baseUrl },
      key: key || undefined,
    };
  }

  /** Undefined if it failed, which it has said. */
  async function test(): Promise<ModelInfo[] | undefined> {
    setResult({ text: 'Connecting…' });
    try {
      const models = await call('providers.test', filledIn());
      const first = models[0] ? `, starting with ${models[0].id}` : '';
      setResult({ text: `Connected. It offers ${plural(models.length, 'model')}${first}.` });
      return models;
    } catch (error) {
      setResult({ text: errorMessage(error), isError: true });
    }
  }

  async function save([model]: ModelInfo[]): Promise<void> {
    try {
      // Settled first, so that new chats stay with the provider that they would have gone to.
      if (!isFirst && !existing) await defaultModel().catch(() => {});
      await call('providers.save', filledIn());
      if (model && isFirst) await call('settings.set', { defaultModel: { provider: id, model: model.id } });
      onDone();
    } catch (error) {
      setResult({ text: errorMessage(error), isError: true });
    }
  }

  return (
    <form
      className="flex flex-col gap-3.5"
      onChange={() => setResult(undefined)}
      onSubmit={async (event) => {
        event.preventDefault();
        const models = await test();
        if (models) await save(models);
      }}
    >
      <Field label="API key" hint={keyHint(key, kind, existing)}>
        <input
          // biome-ignore lint/a11y/noAutofocus: whoever opens this form has come to paste a key.
          autoFocus
          type="password"
          className="field"
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Provider">
          <select
            className="field h-8.5"
            value={kind ?? ''}
            disabled={Boolean(existing)}
            onChange={(event) => setKind(event.target.value as ProviderKind)}
          >
            <option value="" disabled>
              Choose…
            </option>
            {KIND_NAMES.map((each) => (
              <option key={each} value={each}>
                {KINDS[each].name}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Name">
          <input
            className="field"
            placeholder={usualName}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
      </div>
      <Field label="Address">
        <input
          className="field"
          placeholder={(kind && KINDS[kind].baseUrl) || 'http://localhost:8080/v1'}
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
      </Field>
      {kind && <ProviderNotice kind={kind} />}
      <div className="flex flex-wrap justify-end gap-2">
        <Button className="mr-auto" onClick={test}>
          Test connection
        </Button>
        {result?.isError && baseUrl && (
          <Button look="link" className="px-1" onClick={() => save([])}>
            Keep it anyway
          </Button>
        )}
        {!isFirst && <Button onClick={onDone}>Cancel</Button>}
        <Button look="primary" type="submit">
          Save
        </Button>
      </div>
      <p role="status" className={result?.isError ? 'text-danger select-text' : 'text-muted'}>
        {result?.text}
      </p>
    </form>
  );
}

function keyHint(key: string, kind?: ProviderKind, existing?: ProviderStatus): string {
  if (existing && existing.key !== 'none')
    return 'Leave it empty to keep the current key. A new address needs it again.';
  if (kind && KINDS[kind].isLocal) return `${KINDS[kind].name} usually needs none.`;
  if (key && !kind) return 'This key does not say whose it is. Choose its provider below.';
  return 'Paste one from OpenAI, Anthropic, Gemini or OpenRouter. A server of your own may need none.';
}

/** Who will read the user's chats, and who will charge for it. */
export function ProviderNotice({ kind }: { kind: ProviderKind }): ReactElement {
  return <p className="rounded-lg bg-accent-wash px-3 py-2">{noticeFor(kind)}</p>;
}

function noticeFor(kind: ProviderKind): string {
  const { name, isLocal, subscription } = KINDS[kind];
  if (isLocal)
    return `Start ${name} and download a model in it first. A model that runs on this computer costs nothing, and your chats stay here.`;
  if (kind === 'compatible')
    return 'Whoever runs this server processes the chats that you send to it, and may bill you apart from any subscription.';
  const who = kind === 'openrouter' ? `${name} and the model’s host process` : `${name} processes`;
  return `${who} the chats that you send. You are billed for what you use, apart from any ${subscription ?? 'chat'} subscription.`;
}
