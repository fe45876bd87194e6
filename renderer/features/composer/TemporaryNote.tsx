import { MessageSquareDashed } from 'lucide-react';
import type { ReactElement } from 'react';
import { runCommand } from '../../state/commands';
import { useChat } from '../../state/open-chat';
import { Button } from '../../ui/Button';

export function TemporaryNote(): ReactElement {
  const hasStarted = useChat(({ view }) => view !== undefined);
  return (
    <p className="mr-2 flex shrink-0 items-center gap-1.5 text-[13px] text-muted">
      <MessageSquareDashed size={15} />
      Temporary, not saved
      {hasStarted && (
        <Button look="link" className="ml-1.5" onClick={() => runCommand('save')}>
          Save
        </Button>
      )}
    </p>
  );
}
