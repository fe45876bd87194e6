// Lays diagrams out off the page's thread: even a small one takes several frames.
import mermaid from 'mermaid';

export interface DiagramRequest {
  source: string;
  isDark: boolean;
}

export interface Picture {
  src: string;
  width: number;
  height: number;
}

async function draw({ source, isDark }: DiagramRequest): Promise<Picture> {
  const { svg, width, height } = await mermaid.render('diagram', source, {
    config: { securityLevel: 'strict', theme: isDark ? 'dark' : 'neutral' },
  });
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}

self.onmessage = async ({ data, ports: [answer] }: MessageEvent<DiagramRequest>) =>
  answer?.postMessage(await draw(data).catch(() => 'failed'));
