import { Library } from '../store/library/library';
import type { Home } from '../system/home';
export function openLibraryAt(home: Home): Promise<Library> {
  return Library.open(home, async () => (await import('./erasers')).ERASERS);
}
