import { xor } from 'es-toolkit';
import { type ReactElement, useState } from 'react';
import { searchesPastChats } from '#shared/tool-servers';
import { call } from '../../state/api';
import { chatSettings, saveChatSettings } from '../../state/chat-model';
import { isQuickAsk, showSettings } from '../../state/layout';
import { Button } from '../../ui/Button';
import { Checkbox } from '../../ui/Form';
import { chooseTools, describeState, useChosenTools, useServers } from './tool-state';

export default function ToolChoices({ onLeave }: { onLeave(): void }): ReactElement {
  const servers = useServers() ?? [];
  // Kept here too, so that a box changes at once and two quick clicks both count.
  const [chosen, setChosen] = useState(useChosenTools().servers ?? []);
  const [usesPastChats, setUsesPastChats] = useState(() => searchesPastChats(chatSettings()));

  function togglePastChats(isOn: boolean): Promise<void> {
    setUsesPastChats(isOn);
    return saveChatSettings({ past_chats: isOn });
  }

  async function toggle(name: string, isOn: boolean): Promise<void> {
    const names = xor(chosen, [name]);
    setChosen(names);
    await chooseTools({ servers: names });
    if (isOn) await call('servers.start', { name });
  }

  return (
    <>
      <Checkbox
        label="Past chats"
        hint="The model may ask to search and read them"
        checked={usesPastChats}
        onChange={togglePastChats}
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
