import type { SearchResult } from '#shared/search';
import type { BackgroundEmbedding } from '../../features/meaning/background';
import { meaningFor, relatedChats } from '../../features/meaning/with-meaning';
import type { RecallRequest } from '../../features/past-chats/recall';
import { search } from '../../search/search';
import type { Library } from '../../store/library/library';

/** What the reader thread does for search by meaning. Its code is loaded on first use. */
export function meaningFunctions(onChange: () => void) {
  let loading: Promise<BackgroundEmbedding> | undefined;
  const background = (library: Library): Promise<BackgroundEmbedding> => {
    loading ??= import('../../features/meaning/background').then(
      (each) => new each.BackgroundEmbedding(library, onChange),
    );
    return loading;
  };
  return {
    meaningState: async (library: Library) => (await background(library)).state(),
    embedInBackground: async (library: Library, isWanted: boolean) =>
      (await background(library)).work(isWanted),
    giveWay: async (library: Library, ms: number) => (await background(library)).giveWay(ms),
    warmMeaning: async (library: Library) => void (await meaningFor(library, 'ready')),
    async searchByMeaning(library: Library, query: string, limit: number): Promise<SearchResult | undefined> {
      const { likeness, problem } = await meaningFor(library, query);
      if (problem) throw new Error(problem);
      return likeness && search(library.index, query, {}, limit, 'best', likeness);
    },
    relatedChats,
    recall: async (library: Library, request: RecallRequest) =>
      (await import('../../features/past-chats/recall')).recall(library, request),
  };
}
