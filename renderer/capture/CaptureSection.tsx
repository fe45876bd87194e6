import type { ReactElement } from 'react';

export function CaptureSection(): ReactElement {
  return <section aria-label="Capture" />;
}
