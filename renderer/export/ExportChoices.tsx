import type { ReactElement } from 'react';
import type { ExportFormat } from '#shared/export';
import { plural } from '#shared/text';
import { type Scope, useExport } from './export-chats';

type Options<Value extends string> = Partial<Record<Value, [label: string, hint: string]>>;

const FORMATS: Required<Options<ExportFormat>> = {
  markdown: ['Markdown', 'For notes apps and editors'],
  html: ['Web page', 'One file that opens offline'],
  pdf: ['PDF', 'For printing and sharing'],
  json: ['Backscroll JSON', 'With every branch and attachment'],
  yaicli: ['YAICLI', 'For its chats folder'],
  aico: ['aico', 'A project folder for each chat'],
  localgpt: ['LocalGPT', 'For its sessions folder'],
  dotaios: ['DotAIOS', 'Sessions and their index'],
};

export function ExportChoices(): ReactElement {
  const { ids, scope, format } = useExport();
  const scopes: Options<Scope> = {
    ...(ids.length > 0 && {
      chosen: ids.length > 1 ? [plural(ids.length, 'chat'), 'Your selection'] : ['This chat', 'On its own'],
    }),
    all: ['All chats', 'Archived ones too'],
    backup: ['Backup', 'Everything, in one zip'],
  };
  return (
    <>
      <Choice
        legend="What to export"
        options={scopes}
        value={scope}
        onChange={(value) => useExport.setState({ scope: value })}
        layout="auto-cols-fr grid-flow-col"
      />
      {scope === 'backup' ? (
        <p className="text-muted">
          A backup holds your chats, attachments, Trash, memory and skills, but no keys. To restore it, drop
          the zip on the chat list.
        </p>
      ) : (
        <Choice
          legend="Format"
          options={FORMATS}
          value={format}
          onChange={(value) => useExport.setState({ format: value })}
          layout="grid-cols-2"
        />
      )}
    </>
  );
}

interface ChoiceProps<Value extends string> {
  legend: string;
  options: Options<Value>;
  value: Value;
  onChange(value: Value): void;
  layout: string;
}

function Choice<Value extends string>(props: ChoiceProps<Value>): ReactElement {
  const { legend, options, value, onChange, layout } = props;
  return (
    <fieldset>
      <legend className="mb-1.5 font-medium">{legend}</legend>
      <div className={`grid gap-2 ${layout}`}>
        {(Object.keys(options) as Value[]).map((option) => (
          <label
            key={option}
            className="flex items-center gap-2.5 rounded-lg border px-3 py-2 hover:bg-hover has-checked:border-accent has-checked:bg-accent-wash"
          >
            <input
              type="radio"
              name={legend}
              checked={option === value}
              onChange={() => onChange(option)}
              className="focus-visible:outline-offset-1"
            />
            <span>
              {options[option]?.[0]} <span className="block text-xs text-muted">{options[option]?.[1]}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
