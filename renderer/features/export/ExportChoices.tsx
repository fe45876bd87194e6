import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import type { ExportFormat } from '#shared/export';
import { type Scope, useExport } from '../../state/export-chats';
import { Choice, type Options } from '../../ui/Choice';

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
    backup: ['Backup', 'All in one zip'],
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
          A backup holds your chats, attachments, Trash, memory, skills and settings, but no keys. To restore
          it, drop the zip on the chat list.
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
