import { followImport } from '../features/import/run-import';
import { saveNotesOnLeaving } from '../features/memory/note-drafts';
import { followServers } from '../features/tools/tool-state';
import { listenToMain, on } from '../state/api';
import { followChecks } from '../state/compaction';
import { dropErased } from '../state/drafts';
import { followErrands } from '../state/errands';
import { followExport } from '../state/export-chats';
import { followWindowWidth } from '../state/layout';
import { followReplies } from '../state/live-replies';
import { followLibraryStatus, followNews } from '../state/news';
import { followChats, openDraftOwner, useOpened } from '../state/open-chat';
import { followProjects } from '../state/projects';
import { followSections } from '../state/sections';
import { followSettings } from '../state/settings';
import { offerWayBack } from '../state/temporary';

/** Has the window's stores follow the main process. Importing them starts nothing. */
export function followEverything(): void {
  listenToMain();
  followChats();
  on('library.changed', () => dropErased(openDraftOwner()));
  followReplies();
  followChecks();
  useOpened.subscribe(({ chat }, left) => offerWayBack(chat.getState(), left.chat.getState()));
  followServers();
  followImport();
  saveNotesOnLeaving();
  followExport();
  followSettings();
  followLibraryStatus();
  followSections();
  followProjects();
  followNews();
  followWindowWidth();
  followErrands();
}
