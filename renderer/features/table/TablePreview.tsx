import { X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { plural } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import { UNTITLED } from '#shared/chat/title';
import type { TableRow, TableView } from '#shared/ipc/table';
import { call } from '../../state/api';
import type { Table } from '../../state/table';
import { useLatest } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';
import { shortDate } from '../../ui/dates';
import { PreviewText } from '../search/PreviewPane';
import { openRow, restore } from './table-input';

/** A held arrow key passes over rows faster than they could be read. */
const PAUSE_MS = 60;

export function TablePreview({
  table,
  view,
  row,
}: {
  table: Table;
  view: TableView;
  row?: TableRow;
}): ReactElement {
  const id = row?.id;
  const [moved, setMoved] = useState({ id, view, step: 0 });
  const step = moved.id === id && moved.view === view ? moved.step : 0;
  // With its row, so that the title and the buttons are always those of the text on show.
  const shown = useLatest(
    async () => row && { ...(await call('table.preview', { filter: view, id: row.id, step })), row },
    [id, row?.updated, view, step],
    PAUSE_MS,
  );
  const chat = shown?.row.id === id ? row : shown?.row;
  const facts = chat && [
    agentLabel(chat.agent),
    chat.project,
    shortDate(chat.date),
    plural(chat.messages, 'message'),
  ];

  return (
    <section aria-label="Preview" className="flex w-[45%] max-w-xl shrink-0 flex-col border-l">
      <div className="flex h-9 shrink-0 items-center gap-3 border-b pr-3 pl-6">
        <h2 dir="auto" className="flex-1 truncate text-left font-semibold">
          {chat ? chat.title || UNTITLED : 'Preview'}
        </h2>
        {chat && (
          <Button
            look="link"
            onClick={() => (view.place === 'trash' ? restore([chat]) : openRow(view, chat.id, step))}
          >
            {view.place === 'trash' ? 'Restore' : 'Open'}
          </Button>
        )}
        <IconButton
          icon={X}
          label="Close the preview"
          onClick={() => table.setState({ isPreviewing: false })}
        />
      </div>
      <PreviewText
        key={chat?.id}
        about={facts?.filter(Boolean).join(' · ')}
        shown={shown}
        move={(by) => setMoved({ id, view, step: step + by })}
      />
    </section>
  );
}
