import type { ReactElement } from 'react';
import { COMMANDS } from '#shared/commands';
import { closeDialog } from '../../state/layout';
import { useSettings } from '../../state/settings';
import { Dialog } from '../../ui/Dialog';
import { shortcutLabel } from '../../ui/keys';
import { Scrolling } from '../../ui/Parts';

type Row = [label: string, shortcut: string];

const IN_THE_LIST: Row[] = [
  ['Select or deselect', 'Space'],
  ['Select all', 'CmdOrCtrl+A'],
  ['Open the menu', 'Shift+F10'],
  ['Move to Trash', 'Delete'],
  ['Undo', 'CmdOrCtrl+Z'],
];

export default function ShortcutSheet(): ReactElement {
  const { enterSends = true, quickAskShortcut } = useSettings().settings ?? {};
  const commands = Object.values(COMMANDS).flatMap(({ label, shortcut }): Row[] =>
    shortcut ? [[label, shortcut]] : [],
  );
  const typing: Row[] = [
    ['Send', enterSends ? 'Enter' : 'CmdOrCtrl+Enter'],
    ['New line', enterSends ? 'Shift+Enter' : 'Enter'],
    ['Earlier prompt', '↑'],
    ['Later prompt', '↓'],
    ['Accept the grey suggestion', '→'],
    ['Slash commands', '/'],
    ['Complete a slash command', 'Tab'],
    ['Close a menu or a list', 'Esc'],
  ];
  return (
    <Dialog title="Keyboard shortcuts" onClose={closeDialog} className="w-3xl">
      <Scrolling className="grid items-start sm:grid-cols-2 gap-10 rounded-b-xl p-5">
        <Group title="Commands" rows={commands} />
        <div className="flex flex-col gap-5">
          <Group title="While typing" rows={typing} />
          <Group title="In the chat list" rows={IN_THE_LIST} />
          {quickAskShortcut && <Group title="From any app" rows={[['Quick ask', quickAskShortcut]]} />}
        </div>
      </Scrolling>
    </Dialog>
  );
}

function Group({ title, rows }: { title: string; rows: Row[] }): ReactElement {
  return (
    <section>
      <h3 className="mb-1.5 text-xs font-semibold text-muted">{title}</h3>
      <dl>
        {rows.map(([label, shortcut]) => (
          <div key={label} className="flex items-center justify-between gap-4 py-0.75">
            <dt>{label}</dt>
            <dd className="shrink-0">
              <kbd className="rounded-md border bg-code px-1.5 py-0.5 font-sans text-xs">
                {shortcutLabel(shortcut)}
              </kbd>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
