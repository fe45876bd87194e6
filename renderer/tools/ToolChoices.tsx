import { xor } from 'es-toolkit';
import { type ReactElement, useState } from 'react';
import type { ChatSettings } from '#shared/chat/schema';
import { searchesPastChats } from '#shared/tool-servers';
import { call } from '../api';
import { showSettings } from '../app/layout';
import { isQuickAsk } from '../app/window-kind';
import { chatSettings, saveChatSettings } from '../chat/chat-model';
import { Button } from '../ui/Button';
import { Checkbox } from '../ui/Checkbox';
import { describeState, useServers } from './servers';

export default function ToolChoices({ onLeave }: { onLeave(): void }): ReactElement {
  const servers = useServers() ?? [];
  // Kept here too, so that a box changes at once and two quick clicks both count.
  const [settings, setSettings] = useState(() => chatSettings() ?? {});
  const chosen = settings.servers ?? [];

  function change(changes: ChatSettings): Promise<void> {
    setSettings({ ...settings, ...changes });
    return saveChatSettings(changes);
  }

  async function toggle(name: string, isOn: boolean): Promise<void> {
    await change({ servers: xor(chosen, [name]) });
    if (isOn) await call('servers.start', { name });
  }

  return (
    <>
      <Checkbox
        label="Past chats"
        hint="The model may ask to search and read them"
        checked={searchesPastChats(settings)}
        onChange={(past_chats) => change({ past_chats })}
      />
      {servers.map((server) => (
        <Checkbox
          key={server.name}
          label={server.name}
          hint={describeState(server)}
          checked={chosen.includes(server.name)}
          onChange={(isOn) => toggle(server.name, isOn)}
        />
      ))}
      {!isQuickAsk && (
        <Button
          look="link"
          className="self-start"
          onClick={() => {
            onLeave();
            showSettings('Tools');
          }}
        >
          {servers.length > 0 ? 'Manage servers' : 'Add an MCP server'}
        </Button>
      )}
    </>
  );
}
