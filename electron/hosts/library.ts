import { Library } from '../store/library/library';
import type { Home } from '../system/home';

/** The store cannot import the features that keep traces of a chat, so every host opens it here. */
export function openLibraryAt(home: Home): Promise<Library> {
  return Library.open(home, async () => (await import('./erasers')).ERASERS);
}
