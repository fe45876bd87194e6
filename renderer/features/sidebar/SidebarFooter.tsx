import { sumBy } from 'es-toolkit';
import { Archive, Import, Settings, Trash2, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import { COMMANDS } from '#shared/commands';
import type { Listing } from '#shared/ipc/organise';
import { call } from '../../state/api';
import { runCommand } from '../../state/commands';
import { showDialog } from '../../state/layout';
import { useList } from '../../state/list-state';
import { useLibraryStatus, useNews } from '../../state/news';
import { useAnswer } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';

export function SidebarFooter({ listing }: { listing?: Listing }): ReactElement {
  const { indexing, problem } = useLibraryStatus();
  const unreadable = useAnswer('library.unreadable', undefined, 'library.changed') ?? [];
  const capped = useNews((news) => news.capped);
  const isFiltered = useList(({ view }) => Object.values(view).some(Boolean));
  const matching = listing && listing.total + sumBy(listing.closed, ({ chats }) => chats);
  const part = isFiltered && listing ? `${matching?.toLocaleString('en')} of ` : '';
  return (
    <>
      {capped > 0 && (
        <div className="popup mx-2.5 mt-1 flex items-start py-1 pr-1 pl-3 text-xs shadow-sm">
          <p role="status" className="flex-1 py-1.5">
            Your cap on saved chats moved {plural(capped, 'old chat')} to the Trash.{' '}
            <Button look="link" className="underline" onClick={() => runCommand('trash')}>
              Review
            </Button>
          </p>
          <IconButton icon={X} label="Dismiss this note" onClick={() => call('news.dismissCapped')} />
        </div>
      )}
      {unreadable.length > 0 && (
        <Button
          look="link"
          className="mx-5 mt-2 self-start text-xs text-danger"
          onClick={() => showDialog('unreadable')}
        >
          {plural(unreadable.length, 'unreadable file')}
        </Button>
      )}
      <div className="flex items-center py-3 pr-3.5 pl-5 short:py-1 text-xs text-muted">
        <p className="flex-1 truncate leading-3.5">
          {listing && !problem && part + plural(listing.inLibrary, 'chat')}
          {indexing > 0 && (
            <span className="block truncate"> Indexing {indexing.toLocaleString('en')} more…</span>
          )}
        </p>
        <IconButton
          icon={Import}
          label={COMMANDS['import-page'].label}
          onClick={() => runCommand('import-page')}
        />
        {!!listing?.inArchive && (
          <IconButton
            icon={Archive}
            label={COMMANDS['show-archive'].label}
            onClick={() => runCommand('show-archive')}
          />
        )}
        <IconButton icon={Trash2} label={COMMANDS.trash.label} onClick={() => runCommand('trash')} />
        <IconButton icon={Settings} label={COMMANDS.settings.label} onClick={() => runCommand('settings')} />
      </div>
    </>
  );
}
