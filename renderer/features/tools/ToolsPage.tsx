import { ClipboardPaste, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { PAST_CHATS_KEY, type ToolServer } from '#shared/tool-servers';
import { call } from '../../state/api';
import { useSettings } from '../../state/settings';
import { Button } from '../../ui/Button';
import { Heading } from '../../ui/Parts';
import { AllowedBox, ServerCard } from './ServerCard';
import { PasteForm, ServerForm } from './ServerForm';
import { useServers } from './tool-state';

export function ToolsPage(): ReactElement {
  const servers = useServers() ?? [];
  const { providers = [], settings } = useSettings();
  const [editing, setEditing] = useState<ToolServer | 'new' | 'pasted'>();
  const onDone = (): void => setEditing(undefined);
  if (editing === 'pasted') return <PasteForm onDone={onDone} />;
  if (editing) return <ServerForm existing={editing === 'new' ? undefined : editing} onDone={onDone} />;

  const withoutTools = settings?.modelsWithoutTools.map((key) => key.slice(key.indexOf('/') + 1)) ?? [];
  return (
    <>
      <Heading title="MCP servers">
        They give a model tools of your choosing. Switch one on for a chat with the Tools button below the
        prompt.
      </Heading>
      {servers.length > 0 && (
        <ul className="divide-y rounded-xl border">
          {servers.map((server) => (
            <ServerCard key={server.name} server={server} onEdit={() => setEditing(server)} />
          ))}
        </ul>
      )}
      <div className="flex gap-2">
        <Button onClick={() => setEditing('new')}>
          <Plus size={15} /> Add a server
        </Button>
        <Button onClick={() => setEditing('pasted')}>
          <ClipboardPaste size={15} /> Paste JSON
        </Button>
      </div>
      {providers.length > 0 && (
        <fieldset className="mt-2 flex flex-col gap-1.5">
          <legend className="mb-1.5 font-semibold">May search past chats without asking</legend>
          {providers.map(({ id, name }) => (
            <AllowedBox key={id} label={name} toolKey={PAST_CHATS_KEY + id} />
          ))}
        </fieldset>
      )}
      {withoutTools.length > 0 && (
        <p className="text-xs text-muted">
          These models refused tools, and chat without them: {withoutTools.join(', ')}.{' '}
          <Button look="link" onClick={() => call('settings.set', { modelsWithoutTools: [] })}>
            Offer them again
          </Button>
        </p>
      )}
    </>
  );
}
