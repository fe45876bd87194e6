import { type ReactElement, type ReactNode, useState } from 'react';
import { describePlace, placeFrom, secretsFrom, type ToolServer } from '#shared/tool-servers';
import { call } from '../../state/api';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Form';
import { Problem, useAttempt } from '../../ui/Problem';

const CODE = { spellCheck: false, className: 'field resize-none font-mono text-xs' };
const EXAMPLE =
  '{\n  "mcpServers": {\n    "notes": { "command": "npx", "args": ["-y", "a-notes-server"] }\n  }\n}';

export function ServerForm({ existing, onDone }: { existing?: ToolServer; onDone(): void }): ReactElement {
  const [typed, setTyped] = useState(existing ? describePlace(existing.place) : '');
  const isRemote = 'url' in placeFrom(typed);

  function save(text: (field: string) => string): Promise<void> {
    const folder = existing && 'cwd' in existing.place && { cwd: existing.place.cwd };
    const place = { ...folder, ...placeFrom(typed) };
    const server = { name: existing?.name ?? text('name'), place, secrets: secretsFrom(text('secrets')) };
    return call('servers.save', { server, isNew: !existing });
  }

  return (
    <Form save={save} onDone={onDone}>
      <Field label="Name">
        <input name="name" className="field" readOnly={!!existing} defaultValue={existing?.name} />
      </Field>
      <Field
        label="Command or address"
        hint="A command runs on this computer, with your rights. Use only servers that you trust."
      >
        <input
          {...CODE}
          placeholder="npx -y a-notes-server, or https://example.com/mcp"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
      <Field
        label={isRemote ? 'Headers' : 'Environment variables'}
        hint={`One on each line, kept like a provider’s key.${existing ? ' One that you leave empty keeps its value.' : ''}`}
      >
        <textarea
          {...CODE}
          name="secrets"
          rows={4}
          placeholder={isRemote ? 'Authorization: Bearer …' : 'API_KEY=…'}
          defaultValue={existing?.secretNames.map((name) => name + (isRemote ? ': ' : '=')).join('\n')}
        />
      </Field>
    </Form>
  );
}

export function PasteForm({ onDone }: { onDone(): void }): ReactElement {
  return (
    <Form save={(text) => call('servers.paste', { json: text('json') })} onDone={onDone}>
      <Field
        label="Servers as JSON"
        hint="From a server’s instructions, or another app’s settings. Its commands run on this computer, with your rights."
      >
        <textarea {...CODE} name="json" rows={14} placeholder={EXAMPLE} />
      </Field>
    </Form>
  );
}

const focusFirstField = (form: HTMLFormElement | null): void =>
  form?.querySelector<HTMLElement>(':read-write')?.focus();

interface FormProps {
  save(text: (field: string) => string): Promise<void>;
  onDone(): void;
  children: ReactNode;
}

function Form({ save, onDone, children }: FormProps): ReactElement {
  const [problem, attempt] = useAttempt();
  async function submit(form: FormData): Promise<void> {
    await save((field) => String(form.get(field)));
    onDone();
  }
  return (
    <form
      ref={focusFirstField}
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(submit(new FormData(event.currentTarget)));
      }}
    >
      {children}
      <Problem text={problem} />
      <div className="flex justify-end gap-2">
        <Button onClick={onDone}>Cancel</Button>
        <Button look="primary" type="submit">
          Save and start
        </Button>
      </div>
    </form>
  );
}
