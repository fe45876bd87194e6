import { Waypoints } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ChatHead } from '#shared/chat/schema';
import { useAnswer } from '../../state/use-answer';
import { IconButton } from '../../ui/Button';
import { Popover } from '../../ui/Popover';
import { HitSummary } from './HitSummary';
import { openHit } from './use-search';

export function RelatedChats({ head }: { head: ChatHead }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <Popover
      label="Related chats"
      trigger={<IconButton icon={Waypoints} label="Related chats" />}
      isOpen={isOpen}
      onOpenChange={setOpen}
      align="end"
      className="w-96 overflow-y-auto p-1"
    >
      <RelatedList head={head} onChosen={() => setOpen(false)} />
    </Popover>
  );
}

function RelatedList({ head: { id, title }, onChosen }: { head: ChatHead; onChosen(): void }): ReactElement {
  const hits = useAnswer('meaning.related', { id, title });
  return (
    <>
      {hits?.map((hit) => (
        <button
          key={hit.id}
          type="button"
          className="rounded-lg px-3 py-2.5 text-left -outline-offset-2 hover:bg-hover"
          onClick={() => {
            onChosen();
            openHit(hit, false);
          }}
        >
          <HitSummary hit={hit} />
        </button>
      ))}
      {!hits?.length && (
        <p className="px-3 py-2.5 text-muted">{hits ? 'No other chat is like this one.' : 'Looking…'}</p>
      )}
    </>
  );
}
