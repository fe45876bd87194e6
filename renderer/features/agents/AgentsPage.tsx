import { type ReactElement, useEffect, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import { type AgentsStatus, SKILLED_AGENTS } from '#shared/ipc/agents';
import { call } from '../../state/api';
import { Checkbox } from '../../ui/Form';
import { Problem } from '../../ui/Problem';
import { ConnectSection } from './ConnectSection';

export function AgentsPage(): ReactElement | null {
  const [status, setStatus] = useState<AgentsStatus>();
  useEffect(() => void call('agents.status').then(setStatus), []);
  const refreshAfter = (change: Promise<void>): Promise<void> =>
    change.finally(() => call('agents.status').then(setStatus));
  if (!status) return null;

  return (
    <>
      <section aria-label="Share with other agents" className="flex flex-col gap-3 wrap-anywhere">
        <h3 className="font-semibold">Share with other agents</h3>
        <Checkbox
          label="Brief Claude Code when it starts"
          hint="Adds a hook that gives it your lasting memory, and its project’s note and latest summaries."
          checked={status.hasStartHook}
          onChange={(isOn) => refreshAfter(call('agents.setStartHook', isOn))}
        />
        <Problem className="text-xs" text={status.hookProblem} />
        {SKILLED_AGENTS.map((agent) => {
          const { path, state } = status.skills[agent];
          return (
            <Checkbox
              key={agent}
              label={`Teach ${agentLabel(agent)} “save this session”`}
              hint={
                state === 'taken'
                  ? `Another skill of that name is at ${path}. Move it to install this one.`
                  : `${state === 'installed' ? 'The skill is' : 'Installs a skill'} at ${path}`
              }
              checked={state === 'installed'}
              onChange={(isOn) => refreshAfter(call('agents.setSkill', { agent, isOn }))}
            />
          );
        })}
        <Checkbox
          label="Keep Markdown copies in a folder"
          hint={
            status.mirror
              ? `They are in ${status.mirror}. Turning this off removes them.`
              : 'For agents that can only read files. Private chats and projects are left out.'
          }
          checked={!!status.mirror}
          onChange={(isOn) => refreshAfter(call('agents.setMirror', isOn))}
        />
        <Problem className="text-xs" text={status.mirrorProblem} />
      </section>
      <ConnectSection />
    </>
  );
}
