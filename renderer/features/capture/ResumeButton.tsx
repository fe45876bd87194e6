import { SquareTerminal } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Resumption } from '#shared/capture';
import { agentLabel, CODING_AGENTS } from '#shared/chat/agents';
import type { ChatHead } from '#shared/chat/schema';
import { call } from '../../state/api';
import { Button, CopyButton, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { notify } from '../../ui/Toasts';

/** Shown only on a coding agent's chat. */
export function ResumeButton({ head }: { head: ChatHead }): ReactElement | null {
  const [way, setWay] = useState<Resumption>();
  if (head.kind !== 'chat' || !CODING_AGENTS.some((agent) => agent === head.agent)) return null;
  const name = agentLabel(head.agent);
  const close = (): void => setWay(undefined);

  async function copyHandOver(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    close();
    notify('Copied the hand-over. Paste it into a new session.');
  }

  return (
    <>
      <IconButton
        icon={SquareTerminal}
        label={`Resume in ${name}`}
        onClick={async () => setWay(await call('capture.resumption', head.id))}
      />
      {way && (
        <Dialog title={`Resume in ${name}`} onClose={close}>
          <div className="flex flex-col gap-3 overflow-y-auto p-5">
            {way.resumeCommand ? (
              <>
                <p>Run this in a terminal to pick the session up where {name} left it.</p>
                <div className="flex items-center gap-2 rounded-lg border bg-code py-1.5 pr-1.5 pl-3">
                  <code className="min-w-0 flex-1 font-mono text-xs wrap-anywhere select-all">
                    {way.resumeCommand}
                  </code>
                  <CopyButton text={way.resumeCommand} label="Copy the command" />
                </div>
              </>
            ) : (
              <p>{name} no longer has this session on this computer, so it cannot resume it.</p>
            )}
            <div className="mt-1 flex items-center gap-4">
              <p className="flex-1 text-muted">
                A hand-over is the part of this chat that is in focus, ready to paste into a new session of
                any agent.
              </p>
              <Button
                look={way.resumeCommand ? 'plain' : 'primary'}
                onClick={() => copyHandOver(way.handOver)}
              >
                Copy hand-over
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
