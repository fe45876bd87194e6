import { type ReactElement, type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';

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
  const [picture, setPicture] = useState<Picture | 'failed'>();
  useEffect(() => {
    let isCurrent = true;
    void draw(source, isDark)
      .catch(() => 'failed' as const)
      .then((drawn) => isCurrent && setPicture(drawn));
    return () => {
      isCurrent = false;
    };
  }, [source, isDark]);

  if (typeof picture === 'object') {
    return (
      <div className="p-3">
        <img {...picture} alt="Diagram" className="mx-auto" onError={() => setPicture('failed')} />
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
