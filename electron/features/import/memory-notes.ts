// The notes in a LocalGPT workspace, DotAIOS's daily logs, and Claude's projects and memories.
import { IMPORTED_LOGS } from '#shared/memory';
import { fileBeside, finderBy } from '../../formats/reading/neighbours';
import type { FileReader, Source } from '../../formats/reading/reader';
import { wholeText } from '../../formats/reading/text-stream';
import { claudeSetUp, isClaudeSetUp } from '../../formats/web/set-up';
import { addToNote } from '../../store/notes/note-files';
import { offerSetUp } from '../projects/set-up';

const DAILY_LOG = /(?:^|\/)memory\/(daily\/)?(\d{4}-\d\d-\d\d)(?:-[^/]*)?\.md$/i;
const SESSION_NOTE = /^\s*# Session: (\d{4}-\d\d-\d\d)\b[\s\S]*^## Conversation\s*$/m;
const WORKSPACE_NOTE = /(?:^|\/)(MEMORY|IDENTITY|USER|SOUL|AGENTS|TOOLS|HEARTBEAT)\.md$/i;

const findLogIn = finderBy((path) => (DAILY_LOG.test(path) ? [path.replace(DAILY_LOG, '')] : []));

export const claudeSetUpFiles: FileReader = {
  recognises: isClaudeSetUp,
  async *read(source) {
    const items = await claudeSetUp(source);
    // Nothing is added yet, so the report counts none.
    yield { noun: 'project', run: (library) => offerSetUp(library, items).then(() => 0) };
  },
};

export const memoryNotes: FileReader = {
  recognises: (source) => placeOf(source) !== undefined,

  async *read(source) {
    const place = placeOf(source);
    if (!place) return;
    const text = await wholeText(source);
    yield { noun: 'memory note', run: async (library) => Number(await addToNote(library, place, text)) };
  },
};

/** Where the note belongs in the library. Only fixed words and digits of its own name get there. */
function placeOf(source: Source): string | undefined {
  const [, isDotaios, logDay] = DAILY_LOG.exec(source.path) ?? [];
  if (isDotaios && !fileBeside(source, '../../aios.json')) return undefined;
  const day = logDay ?? (source.isChosen ? SESSION_NOTE.exec(source.head.slice(0, 1000))?.[1] : undefined);
  if (day) return `${IMPORTED_LOGS}/${day}.md`;

  const name = WORKSPACE_NOTE.exec(source.path)?.[1]?.toUpperCase();
  const isNote = name && ((name === 'MEMORY' && source.isChosen) || isInWorkspace(source));
  // LocalGPT's model writes these, and lasting memory goes to every provider, so they are kept apart from it.
  return isNote ? `memory/localgpt/${name}.md` : undefined;
}

/** Any code project may have a MEMORY.md, so more proof is needed. */
function isInWorkspace(source: Source): boolean {
  return Boolean(
    /localgpt[^/]*\/workspace\/[^/]+$/i.test(source.path) ||
      fileBeside(source, 'SOUL.md') ||
      fileBeside(source, 'HEARTBEAT.md') ||
      findLogIn(source, source.path.replace(WORKSPACE_NOTE, '')),
  );
}
