import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import { runCommand } from '../../../state/commands';
import { NumberedRow } from './NumberedRow';
import { useNumberedChats } from './numbered-chats';

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function ChatsOutput(): ReactElement {
  const { rows = [], total } = useNumberedChats();
  return (
    <>
      {rows.map(({ number, title, updated }) => (
        <NumberedRow
          key={number}
          number={number}
          text={title}
          note={dateAndTime.format(new Date(updated))}
          onClick={() => runCommand('load-numbered', String(number))}
        />
      ))}
      <p className="px-3 py-1.5 text-xs text-muted">
        {total > rows.length &&
          `The latest ${rows.length} of ${plural(total, 'chat')}; search finds the rest. `}
        {total > 0 ? '/load N opens one, and /del N moves it to the Trash.' : 'There are no saved chats yet.'}
      </p>
    </>
  );
}
