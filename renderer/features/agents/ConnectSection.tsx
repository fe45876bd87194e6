import { type ReactElement, useState } from 'react';
import type { Access, ConnectLines } from '#shared/ipc/agents';
import { useAnswer } from '../../state/use-answer';
import { CopyButton } from '../../ui/Button';
import { Checkbox, Field } from '../../ui/Form';
import { Heading } from '../../ui/Parts';

const AGENTS: [keyof ConnectLines, name: string, how: string][] = [
  ['claude-code', 'Claude Code', 'Run in a terminal'],
  ['codex', 'Codex', 'Run in a terminal'],
  ['claude-desktop', 'Claude Desktop', 'Add under Settings › Developer › Edit Config'],
];

export function ConnectSection(): ReactElement {
  const [access, setAccess] = useState<Access>({ readOnly: false });
  const lines = useAnswer('agents.lines', access);
  const projects = useAnswer('library.labels', undefined, 'library.changed')?.projects ?? [];

  return (
    <section aria-label="Connect an agent" className="flex flex-col gap-3 border-t pt-4">
      <Heading title="Connect an agent">
        Lets it search and read your chats over MCP, with keys and passwords redacted. Private chats and
        projects stay hidden.
      </Heading>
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
        hint="Otherwise it can also save a summary of its session. Choose before you copy a line."
        checked={access.readOnly}
        onChange={(readOnly) => setAccess({ ...access, readOnly })}
      />
      <div className="divide-y rounded-xl border">
        {AGENTS.map(([agent, name, how]) => (
          <section key={agent} aria-label={name} className="py-2 pr-2 pl-4">
            <div className="flex items-center gap-2">
              <h4 className="font-medium">{name}</h4>
              <p className="flex-1 text-xs text-muted">{how}</p>
              <CopyButton text={lines?.[agent] ?? ''} label={`Copy for ${name}`} />
            </div>
            <pre className="min-h-5 pr-2 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere select-text">
              {lines?.[agent]}
            </pre>
          </section>
        ))}
      </div>
    </section>
  );
}
