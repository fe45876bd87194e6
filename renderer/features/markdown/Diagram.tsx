import { once } from 'es-toolkit';
import { type ReactElement, type ReactNode, useState, useSyncExternalStore } from 'react';
import { useLatest } from '../../state/use-answer';
import type { DiagramRequest, Picture } from './diagram-worker';

const darkScheme = (): MediaQueryList => matchMedia('(prefers-color-scheme: dark)');

function onSchemeChange(listener: () => void): () => void {
  const scheme = darkScheme();
  scheme.addEventListener('change', listener);
  return () => scheme.removeEventListener('change', listener);
}

const worker = once(() => new Worker(new URL('./diagram-worker.ts', import.meta.url), { type: 'module' }));

function draw(request: DiagramRequest): Promise<Picture | 'failed'> {
  const { port1, port2 } = new MessageChannel();
  worker().postMessage(request, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}

/** A Mermaid diagram. It is shown as an image, which can neither run a script nor style the page. */
export function Diagram({ source, fallback }: { source: string; fallback: ReactNode }): ReactElement {
  const isDark = useSyncExternalStore(
    onSchemeChange,
    () => darkScheme().matches,
    () => false,
  );
  const drawn = useLatest(() => draw({ source, isDark }), [source, isDark]);
  const [broken, setBroken] = useState<Picture>();
  const picture = drawn && drawn === broken ? 'failed' : drawn;

  if (typeof picture === 'object') {
    return (
      <div className="p-3">
        <img {...picture} alt="Diagram" className="mx-auto" onError={() => setBroken(picture)} />
      </div>
    );
  }
  return (
    <>
      {fallback}
      {picture && <p className="border-t px-3 py-1.5 text-xs text-muted">This diagram could not be drawn.</p>}
    </>
  );
}
