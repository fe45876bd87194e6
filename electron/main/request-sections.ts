import type { SectionSource } from '../chat/requests';
import { memorySection } from '../memory/chat-memory';
import type { Services } from './services';

/** What a request holds besides its system prompt and history. A line here reaches the slider, Inspect and /status too. */
export function sectionSources({
  toolbox,
  keptFiles,
  library,
}: Pick<Services, 'toolbox' | 'keptFiles' | 'library' | 'settings'>): SectionSource[] {
  return [
    (chat, model) => toolbox.sections(chat, model),
    memorySection(library.writer),
    (chat) => keptFiles.sections(chat),
  ];
}
