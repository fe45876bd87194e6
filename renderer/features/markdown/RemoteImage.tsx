import { ImageIcon } from 'lucide-react';
import { type MouseEvent, type ReactElement, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import { call } from '../../state/api';

/** Pictures that the user asked for, which stay while rows come and go. */
const fetched = new Map<string, string>();

/** Fetching a picture tells its server that this chat was opened, so it waits for a click. */
export function RemoteImage({ url, alt }: { url: string; alt?: string }): ReactElement {
  const [state, setState] = useState<{ isLoading?: boolean; problem?: string }>({});
  const src = url.startsWith('data:') ? url : fetched.get(url);

  async function load(event: MouseEvent): Promise<void> {
    // The picture may be inside a link.
    event.preventDefault();
    if (state.isLoading) return;
    setState({ isLoading: true });
    try {
      fetched.set(url, await call('image.fetch', { url }));
      setState({});
    } catch (error) {
      setState({ problem: errorMessage(error) });
    }
  }

  if (src && !state.problem) {
    return (
      <img
        src={src}
        alt={alt || 'Image'}
        className="inline-block max-h-120 rounded-lg"
        onError={() => setState({ problem: 'It is not a picture that can be shown.' })}
      />
    );
  }
  const offer = state.isLoading ? 'Loading…' : `Load from ${URL.parse(url)?.host ?? 'the web'}`;
  return (
    <button
      type="button"
      title={url}
      onClick={load}
      className="inline-flex max-w-full items-center gap-2 rounded-lg border px-2.5 py-1 text-start align-middle text-sm hover:bg-hover"
    >
      <ImageIcon size={15} className="text-muted" />
      <span className="truncate">{alt || 'Image'}</span>{' '}
      <span aria-live="polite" className={state.problem ? 'text-danger' : 'text-accent'}>
        {state.problem ?? offer}
      </span>
    </button>
  );
}
