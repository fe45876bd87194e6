import type { UnreadableFile } from '#shared/ipc/library';
import { call } from '../api';
import { useLibraryAnswer } from '../organise/use-library-answer';

const askForFiles = (): Promise<UnreadableFile[]> => call('library.unreadable');

export const useUnreadableFiles = (): UnreadableFile[] => useLibraryAnswer(askForFiles) ?? [];
