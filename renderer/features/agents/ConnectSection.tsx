import { type ReactElement, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { Access } from '#shared/ipc/agents';
import { useAnswer } from '../../state/use-answer';
import { CopyButton } from '../../ui/Button';
import { Checkbox, Field } from '../../ui/Form';
import { Heading } from '../../ui/Parts';

export function ConnectSection(): ReactElement {
  const [access, setAccess] = useState<Access>({ readOnly: false });
  const [agent, setAgent] = useState('claude-code');
  const lines = useAnswer('agents.lines', access) ?? [];
  const { line = '', file } = lines.find((each) => each.agent === agent) ?? {};
  const projects = useAnswer('library.labels', undefined, 'library.changed')?.projects ?? [];

  return (
    <section aria-label="Connect an agent" className="flex flex-col gap-3 border-t pt-4">
      <Heading title="Connect an agent">
        Lets it search and read your chats over MCP, with keys and passwords redacted. Private chats and
        projects stay hidden.
      </Heading>
      <Field label="Agent">
        <select className="field" value={agent} onChange={(event) => setAgent(event.target.value)}>
          {lines.map((each) => (
            <option key={each.agent} value={each.agent}>
              {agentLabel(each.agent)}
            </option>
          ))}
        </select>
      </Field>
      {projects.length > 0 && (
        <Field label="It may see">
          <select
            className="field"
            value={access.project ?? ''}
            onChange={(event) => setAccess({ ...access, project: event.target.value })}
          >
            <option value="">Every project</option>
            {projects.map(({ name }) => (
              <option key={name} value={name}>
                Only {name}
              </option>
            ))}
          </select>
        </Field>
      )}
      <Checkbox
        label="Read only"
        hint="Otherwise it can also save a summary of its session. Choose before you copy the line."
        checked={access.readOnly}
        onChange={(readOnly) => setAccess({ ...access, readOnly })}
      />
      <section aria-label={agentLabel(agent)} className="rounded-xl border py-2 pr-2 pl-4">
        <div className="flex items-center gap-2">
          <p className="flex-1 text-xs text-muted">{file ? `Add to ${file}` : 'Run in a terminal'}</p>
          <CopyButton text={line} label={`Copy for ${agentLabel(agent)}`} />
        </div>
        <pre className="min-h-5 pr-2 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere select-text">
          {line}
        </pre>
      </section>
    </section>
  );
}
