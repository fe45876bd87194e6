import { type ReactElement, useState } from 'react';
import type { Provider, ProviderStatus } from '#shared/settings';
import { errorMessage, plural } from '#shared/text';
import { call } from '../api';
import { Button } from '../ui/Button';
import { Field } from '../ui/Field';

interface ProviderFormProps {
  existing?: ProviderStatus;
  canCancel: boolean;
  onDone(): void;
}

export function ProviderForm({ existing, canCancel, onDone }: ProviderFormProps): ReactElement {
  const [id] = useState(existing?.id ?? crypto.randomUUID());
  const [name, setName] = useState(existing?.name ?? '');
  const [address, setAddress] = useState(existing?.baseUrl ?? '');
  const [key, setKey] = useState('');
  const [result, setResult] = useState<{ text: string; isError?: boolean }>();

  const baseUrl = address.trim();
  const provider: Provider = {
    id,
    kind: 'compatible',
    name: name.trim() || URL.parse(baseUrl)?.host || 'Server',
    baseUrl,
  };
  const form = { provider, key: key || undefined };
  const showError = (error: unknown): void => setResult({ text: errorMessage(error), isError: true });

  function test(): void {
    setResult({ text: 'Connecting…' });
    call('providers.test', form).then(
      (models) => setResult({ text: `Connected. It offers ${plural(models.length, 'model')}.` }),
      showError,
    );
  }

  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        call('providers.save', form).then(onDone, showError);
      }}
    >
      <Field
        label="Address"
        hint="Any server that speaks OpenAI’s chat API. The chats that you send there are processed by it."
      >
        <input
          className="field"
          placeholder="http://localhost:8080/v1"
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
      </Field>
      <Field
        label="API key"
        hint={
          existing && existing.key !== 'none'
            ? 'Leave it empty to keep the current key. A new address needs it again.'
            : 'A server on your own machine may need none.'
        }
      >
        <input
          type="password"
          className="field"
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
      </Field>
      <Field label="Name">
        <input
          className="field"
          placeholder={provider.name}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <div className="flex gap-2">
        <Button look="primary" type="submit">
          Save
        </Button>
        <Button onClick={test}>Test connection</Button>
        {canCancel && <Button onClick={onDone}>Cancel</Button>}
      </div>
      <p role="status" className={result?.isError ? 'text-danger select-text' : 'text-muted'}>
        {result?.text}
      </p>
    </form>
  );
}
