import { clsx } from 'clsx';
import { union, without } from 'es-toolkit';
import { CirclePlay, CircleStop, Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import { useEffect, useState } from 'react';
import { describePlace, type ServerStatus, serverToolKey } from '#shared/tool-servers';
import { call } from '../../state/api';
import { saveSettings, useSettings } from '../../state/settings';
import { Button, IconButton } from '../../ui/Button';
import { Folded } from '../../ui/Folded';
import { Checkbox } from '../../ui/Form';
import { Scrolling } from '../../ui/Parts';
import { RemoveButton } from '../../ui/Question';
import { describeState } from './tool-state';

const LOG_REFRESH_MS = 1000;
const LONGEST_HINT = 200;
const SIGN_IN_STEPS = {
  needed: { label: 'Sign in', call: 'servers.signIn' },
  waiting: { label: 'Cancel', call: 'servers.stop' },
  done: { label: 'Sign out', call: 'servers.signOut' },
} as const;

export function ServerCard({ server, onEdit }: { server: ServerStatus; onEdit(): void }): ReactElement {
  const { name, place, state, tools, signIn, forgetsSecrets } = server;
  const isOn = state === 'running' || state === 'starting';
  return (
    <li className="py-2.5 pr-2 pl-4">
      <div className="flex items-start gap-1">
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="truncate text-xs text-muted">{describePlace(place)}</p>
          <p
            role="status"
            className={clsx(
              'text-xs wrap-anywhere',
              state === 'failed' && signIn !== 'needed' ? 'text-danger' : 'text-muted',
            )}
          >
            {describeState(server)}
          </p>
          {forgetsSecrets && (
            <p className="text-xs text-muted">
              This system has no keychain, so you will have to {signIn ? 'sign in' : 'enter its secrets'}{' '}
              again after you quit
            </p>
          )}
        </div>
        {signIn && (
          <Button
            look={signIn === 'needed' ? 'primary' : undefined}
            className="shrink-0"
            // The button changes its meaning under the pointer, so the second half of a double click is not for it.
            onClick={({ detail }) => detail < 2 && call(SIGN_IN_STEPS[signIn].call, { name })}
          >
            {SIGN_IN_STEPS[signIn].label}
          </Button>
        )}
        {(!signIn || signIn === 'done') && (
          <IconButton
            icon={isOn ? CircleStop : CirclePlay}
            label={`${isOn ? 'Stop' : 'Start'} ${name}`}
            onClick={() => call(isOn ? 'servers.stop' : 'servers.start', { name })}
          />
        )}
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
        <RemoveButton
          name={name}
          loss="Its settings and secrets are forgotten."
          onRemove={() => call('servers.remove', { name })}
        />
      </div>
      {tools.length > 0 && (
        <Folded label="Tools">
          <fieldset className="flex flex-col gap-2 pr-2 text-text wrap-anywhere">
            <legend className="mb-1.5 text-xs text-muted">Those that are ticked run without asking.</legend>
            {tools.map((tool) => (
              <AllowedBox
                key={tool.name}
                label={tool.name}
                hint={tool.description?.slice(0, LONGEST_HINT)}
                toolKey={serverToolKey(name, tool.name)}
              />
            ))}
          </fieldset>
        </Folded>
      )}
      <Folded label="Log">
        <Log name={name} />
      </Folded>
    </li>
  );
}

function Log({ name }: { name: string }): ReactElement {
  const [text, setText] = useState('');
  useEffect(() => {
    const refresh = (): void => void call('servers.log', { name }).then(setText);
    refresh();
    const timer = setInterval(refresh, LOG_REFRESH_MS);
    return () => clearInterval(timer);
  }, [name]);
  return (
    <Scrolling
      aria-label={`Log of ${name}`}
      className="flex max-h-48 flex-col-reverse font-mono text-xs wrap-anywhere whitespace-pre-wrap select-text"
    >
      {text || 'Nothing yet.'}
    </Scrolling>
  );
}

/** Whether a tool runs without asking. */
export function AllowedBox({
  toolKey,
  ...box
}: {
  toolKey: string;
  label: string;
  hint?: string;
}): ReactElement | null {
  const { settings } = useSettings();
  if (!settings) return null;
  const allowed = settings.allowedTools;
  return (
    <Checkbox
      {...box}
      checked={allowed.includes(toolKey)}
      onChange={(isOn) =>
        saveSettings({ allowedTools: isOn ? union(allowed, [toolKey]) : without(allowed, toolKey) })
      }
    />
  );
}
