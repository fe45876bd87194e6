import { type ReactElement, type ReactNode, useState, useSyncExternalStore } from 'react';
import { useLatest } from '../../state/use-answer';

const darkScheme = (): MediaQueryList => matchMedia('(prefers-color-scheme: dark)');

function onSchemeChange(listener: () => void): () => void {
  const scheme = darkScheme();
  scheme.addEventListener('change', listener);
  return () => scheme.removeEventListener('change', listener);
}

interface Picture {
  src: string;
  width: number;
  height: number;
}

async function draw(source: string, isDark: boolean): Promise<Picture> {
  const { default: mermaid } = await import('mermaid');
  const { svg, width, height } = await mermaid.render('diagram', source, {
    config: { securityLevel: 'strict', theme: isDark ? 'dark' : 'neutral' },
  });
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}

/** A Mermaid diagram. It is shown as an image, which can neither run a script nor style the page. */
export function Diagram({ source, fallback }: { source: string; fallback: ReactNode }): ReactElement {
  const isDark = useSyncExternalStore(
    onSchemeChange,
    () => darkScheme().matches,
    () => false,
  );
  const drawn = useLatest(() => draw(source, isDark).catch(() => 'failed' as const), [source, isDark]);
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
