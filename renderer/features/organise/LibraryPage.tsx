import { type ReactElement, useState } from 'react';
import { create } from 'zustand';
import { plural } from '#shared/base/text';
import type { OrganiseEvents } from '#shared/ipc/organise';
import { call, on } from '../../state/api';
import { useSettings } from '../../state/settings';
import { useAnswer } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Form';
import { notify } from '../../ui/Toasts';
import { MeaningSetting } from '../search/MeaningBar';

/** Outside the page, because a move goes on when Settings is closed. */
const useMove = create<{ progress?: OrganiseEvents['folder.progress'] }>(() => ({}));

async function move(): Promise<void> {
  const stopListening = on('folder.progress', (progress) => useMove.setState({ progress }));
  try {
    const moved = await call('folder.move');
    if (!moved) return;
    if (moved.leftBehind === 0) notify('The library has moved.');
    else {
      const files = plural(moved.leftBehind, 'file');
      notify(`The library has moved. The old folder still has ${files} that changed meanwhile.`, {
        isError: true,
      });
    }
  } finally {
    stopListening();
    useMove.setState({ progress: undefined });
  }
}

async function adopt(): Promise<void> {
  if (await call('folder.adopt')) notify('Now using that library. The previous one was left as it is.');
}

export function LibraryPage(): ReactElement {
  const { settings } = useSettings();
  const { progress } = useMove();
  const path = useAnswer('folder.path', undefined, 'library.changed') ?? '';

  return (
    <>
      <Field label="Library folder" hint="Your chats are plain files in this folder.">
        <input readOnly className="field" value={path} />
      </Field>
      <div className="-mt-2 flex flex-wrap gap-2">
        <Button onClick={() => call('folder.show')}>Show in folder</Button>
        <Button disabled={!!progress} onClick={move}>
          Move…
        </Button>
        <Button disabled={!!progress} onClick={adopt}>
          Use another library…
        </Button>
      </div>
      {progress && <progress aria-label="Moving the library" value={progress.copied} max={progress.total} />}
      <hr />
      <MeaningSetting />
      {settings && <CapForm key={settings.maxChats} cap={settings.maxChats} />}
    </>
  );
}

/** Nothing happens while a number is being typed: "5" is on the way to "500". */
function CapForm({ cap }: { cap: number }): ReactElement {
  const [typed, setTyped] = useState(cap ? String(cap) : '');
  const [moving, setMoving] = useState<number>();
  const wanted = Number(typed);

  async function apply(): Promise<void> {
    const over = wanted > 0 ? await call('cap.preview', { cap: wanted }) : 0;
    if (over > 0 && moving === undefined) setMoving(over);
    else await call('settings.set', { maxChats: wanted });
  }

  return (
    <form action={apply} className="flex flex-col items-start gap-2">
      <Field
        label="Cap on saved chats"
        hint="Beyond this many, the oldest move to the Trash. Pinned chats are never moved, and do not count. Leave it empty to keep everything."
      >
        <input
          type="number"
          min={0}
          max={1e9}
          placeholder="No cap"
          className="field max-w-40"
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setMoving(undefined);
          }}
        />
      </Field>
      {wanted !== cap && (
        <Button type="submit" look={moving ? 'danger' : 'plain'} aria-live="polite">
          {moving ? `Move ${plural(moving, 'chat')} to the Trash` : 'Apply'}
        </Button>
      )}
    </form>
  );
}
