import { Pencil, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ProviderStatus } from '#shared/settings';
import { call } from '../../state/api';
import { saveSettings, useSettings } from '../../state/settings';
import { Button, IconButton } from '../../ui/Button';
import { Checkbox } from '../../ui/Form';
import { RemoveButton } from '../../ui/Question';
import { ProviderForm } from './ProviderForm';

const KEY_STATES: Record<ProviderStatus['key'], string> = {
  none: 'No key',
  encrypted: 'Key encrypted by your system',
  'until-quit': 'This system has no keychain, so the key is kept only until you quit',
  unencrypted: 'The key is saved unencrypted, in a file that only your account can read',
  undecryptable: 'The key could not be decrypted. Unlock your keychain, or enter it again',
  environment: 'From the environment',
  'built-in': 'Built in. Add and remove its models under Local models',
};

export function ProvidersPage(): ReactElement {
  const { providers = [], settings } = useSettings();
  const [editing, setEditing] = useState<ProviderStatus | 'new'>();
  if (editing || providers.length === 0) {
    return (
      <ProviderForm
        existing={editing === 'new' ? undefined : editing}
        isFirst={providers.length === 0}
        onDone={() => setEditing(undefined)}
      />
    );
  }
  return (
    <>
      <ul className="divide-y rounded-xl border">
        {providers.map((provider) => (
          <li key={provider.id} className="flex items-center gap-1 py-2.5 pr-2 pl-4">
            <div className="min-w-0 flex-1">
              <p className="truncate font-medium">{provider.name}</p>
              <p className="truncate text-xs text-muted">{provider.baseUrl}</p>
              <p className="text-xs text-muted">{KEY_STATES[provider.key]}</p>
              {(provider.key === 'until-quit' || provider.key === 'unencrypted') && (
                <label className="mt-1.5 flex w-fit items-center gap-2 text-xs">
                  <input
                    type="checkbox"
                    checked={provider.key === 'unencrypted'}
                    onChange={({ target }) =>
                      call('providers.keepKey', { id: provider.id, isKept: target.checked })
                    }
                  />
                  Keep this key on disk, unencrypted
                </label>
              )}
            </div>
            {provider.key !== 'environment' && provider.key !== 'built-in' && (
              <>
                <IconButton
                  icon={Pencil}
                  label={`Edit ${provider.name}`}
                  onClick={() => setEditing(provider)}
                />
                <RemoveButton
                  name={provider.name}
                  loss="Its key and address are forgotten. Your chats with it stay."
                  onRemove={() => call('providers.remove', { id: provider.id })}
                />
              </>
            )}
          </li>
        ))}
      </ul>
      <Button className="self-start" onClick={() => setEditing('new')}>
        <Plus size={15} /> Add a provider
      </Button>
      <Checkbox
        label="Name new chats automatically"
        hint="One small extra request, to the chat’s own model."
        checked={settings?.autoTitles ?? false}
        onChange={(autoTitles) => saveSettings({ autoTitles })}
      />
    </>
  );
}
