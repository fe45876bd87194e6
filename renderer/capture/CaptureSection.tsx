import { debounce, throttle } from 'es-toolkit';
import { type ReactElement, useEffect, useState } from 'react';
import type { ToolStatus } from '#shared/capture';
import { errorMessage } from '#shared/text';
import { call, on } from '../api';
import { ToolCard } from './ToolCard';

const SETTLE_MS = 30;
const COUNTING_MS = 1000;

export function CaptureSection(): ReactElement {
  const [statuses, setStatuses] = useState<ToolStatus[]>();
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    let latest = 0;
    const load = debounce(async () => {
      const request = ++latest;
      try {
        const answer = await call('capture.status');
        if (request !== latest) return;
        setStatuses(answer);
        setProblem(undefined);
      } catch (error) {
        setProblem(errorMessage(error));
      }
    }, SETTLE_MS);
    load();
    // The counts also move during a long first pass, and when the hook saves.
    const stops = [
      on('capture.changed', load),
      on(
        'library.changed',
        throttle(() => load(), COUNTING_MS),
      ),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);

  return (
    <section aria-label="Capture" className="flex flex-col gap-3">
      <div>
        <h3 className="font-semibold">Capture coding agents</h3>
        <p className="text-muted">
          Saves your prompts and the replies, with keys and passwords redacted. Tool calls, file contents and
          thinking are never saved.
        </p>
      </div>
      {problem && (
        <p role="alert" className="wrap-anywhere text-danger select-text">
          {problem}
        </p>
      )}
      {!statuses && !problem && <p className="text-muted">Looking for coding agents…</p>}
      {statuses && (
        <div className="divide-y rounded-xl border">
          {statuses.map((status) => (
            <ToolCard key={status.tool} status={status} />
          ))}
        </div>
      )}
    </section>
  );
}
