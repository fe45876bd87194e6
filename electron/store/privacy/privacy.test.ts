import { expect, test } from 'vitest';
import { briefSections } from '../../features/agents/brief-sources';
import { memoryLibrary, NOW } from '../../features/memory/test-support';
import { readPastChat, searchPastChats } from '../../features/past-chats/past-chats';
import { readChatPage, readInput } from '../../features/past-chats/read-chat';
import { searchHistory, searchInput } from '../../features/past-chats/search-history';
import { editChat, readChat } from '../library/save';
import { deleteChats } from '../trash/trash';
import { passMarksOn, setProjectPrivate } from './mark-private';
import { whyNoWritingIn } from './privacy';

const REQUEST = { from: '', longest: 5000 };

test.each([{ private: true }, { project: 'Health' }])(
  'summaries are hidden with their chat by %j, and stay so when it is deleted',
  async (fields) => {
    const { library, chat } = await memoryLibrary();
    await setProjectPrivate(library, 'Health', true);
    const source = await chat();
    const first = await chat({ kind: 'summary', title: 'Quince', summary_of: source });
    const id = await chat({ kind: 'summary', title: 'Quince', summary_of: first });
    const search = () => searchHistory(library, searchInput.parse({ query: 'quince' }));
    const isSeen = async () =>
      (
        await Promise.allSettled([
          briefSections(library, {}, NOW),
          search(),
          readChatPage(library, readInput.parse({ id })),
          searchPastChats(library, REQUEST, 'quince'),
          readPastChat(library, REQUEST, { id }),
        ])
      ).map((result) => JSON.stringify(result).includes('Quince'));
    expect(await isSeen()).not.toContain(false);

    await editChat(library, source, [{ type: 'set', fields }]);
    expect(await isSeen()).not.toContain(true);
    expect(whyNoWritingIn(library, id)).toContain('private');

    await passMarksOn(library);
    await deleteChats(library, [source]);
    expect(await isSeen()).not.toContain(true);
    expect((await search()).total).toBe(0);
  },
);

test('making a project private marks only the summaries that are outside it', async () => {
  const { library, chat } = await memoryLibrary();
  const summary = { kind: 'summary', summary_of: await chat({ project: 'Health' }) };
  const ids = [await chat(summary), await chat({ ...summary, project: 'Health' })];
  await setProjectPrivate(library, 'Health', true);
  const records = await Promise.all(ids.map((id) => readChat(library, id)));
  expect(records.map((record) => record.private)).toEqual([true, undefined]);
});
