import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { chatgptConversation } from '../../formats/test-support';
import { readNote } from '../../store/notes/note-files';
import { listProjects, projectContext } from '../../store/projects/projects';
import { filesHolding, scratchLibrary } from '../../store/test-support';
import { importPaths } from '../import/import-paths';
import { decideSetUp, hasSetUp, listSetUp } from './set-up';

const listed = (library) =>
  listProjects(library)
    .map(({ name, chats }) => `${name} ${chats}`)
    .sort();

test('Claude’s projects and memories wait outside the library, and only what is kept goes in', async () => {
  const scratch = await scratchLibrary();
  const { library, write, folder, importing } = scratch;
  const chat = (id) => ({
    uuid: id,
    name: id,
    project_uuid: id,
    chat_messages: [{ sender: 'human', text: 'Hi' }],
  });
  await importing([chat('p1')]);
  write('export/conversations.json', [chat('p2')]);
  write('export/projects.json', [
    {
      uuid: 'p1',
      name: 'Allotment',
      prompt_template: 'Use metres.',
      docs: [
        { uuid: 'd1', filename: 'beds.md', content: 'Four beds.' },
        { uuid: 'd2', filename: 'old.md', content: 'Unwanted.' },
      ],
    },
    { uuid: 'p2', name: 'Scraps', docs: [] },
    { uuid: 'p3', name: 'How to use Claude', is_starter_project: true, docs: [] },
  ]);
  write('export/memories.json', [
    { conversations_memory: 'Lives by the sea.', project_memories: { p1: 'Clay soil.' } },
  ]);
  const { report } = await importPaths(library, [`${folder}/export`]);
  expect([report.failed, report.ignored]).toEqual([[], []]);
  const holding = (text) => filesHolding(scratch, text).filter((path) => !path.includes('export'));
  for (const text of ['Use metres', 'Four beds', 'Clay soil', 'by the sea'])
    expect(holding(text)).toEqual([expect.stringMatching(/state.set-up\.json$/)]);

  const items = listSetUp(library);
  expect(items).toHaveLength(7);
  await decideSetUp(
    library,
    items.map(({ id, project, text }) => ({
      id,
      keep: project !== 'Scraps' && text !== 'Unwanted.',
      name: 'Garden',
    })),
  );
  expect(listed(library)).toEqual(['Garden 1']);
  expect(projectContext(library, 'Garden')).toMatchObject({
    instructions: 'Use metres.',
    documents: [{ name: 'beds.md', text: 'Four beds.' }],
  });
  expect(readNote(library, 'memory/projects/garden.md')).toBe('Clay soil.\n');
  expect(readNote(library, 'memory/MEMORY.md')).toBe('Lives by the sea.\n');
  expect(holding('Unwanted')).toEqual([]);
  await importPaths(library, [`${folder}/export`]);
  expect([hasSetUp(library), listed(library)]).toEqual([false, ['Garden 1']]);
});

test('ChatGPT’s latest custom instructions are offered, and a project that is named stays so', async () => {
  const { library, importing } = await scratchLibrary();
  const conversation = (id, create_time, words) => {
    const record = chatgptConversation(id, `About ${id}`, ['Hi', 'Hello']);
    const user_instructions = `The user provided the additional info about how they would like you to respond:\n\`\`\`${words}\`\`\``;
    record.mapping.context = {
      parent: null,
      message: {
        author: { role: 'user' },
        content: { content_type: 'user_editable_context', user_profile: '', user_instructions },
        metadata: { is_visually_hidden_from_conversation: true },
      },
    };
    return { ...record, create_time, gizmo_id: 'g-p-0123456789abcdef' };
  };
  const first = [
    conversation('a', 1_750_000_000, 'Be terse.'),
    conversation('b', 1_700_000_000, 'Be chatty.'),
  ];
  await importing(first);
  const items = listSetUp(library);
  expect(items).toMatchObject([
    { kind: 'instructions', text: 'Be terse.' },
    { kind: 'project', project: 'ChatGPT project 01234567', titles: expect.arrayContaining(['About a']) },
  ]);
  await decideSetUp(
    library,
    items.map(({ id }) => ({ id, keep: true, name: 'Thesis' })),
  );
  await importing([...first, conversation('c', 1_600_000_000, 'Be rude.')]);
  expect([hasSetUp(library), listed(library)]).toEqual([false, ['Thesis 3']]);
  expect(readNote(library, 'memory/MEMORY.md')).toBe('Be terse.\n');
});

test('Claude’s memories find their project though they come in a zip of their own, before it or after', async () => {
  const { library, write } = await scratchLibrary();
  const bring = (path, content) => importPaths(library, [dirname(dirname(write(path, content)))]);
  const keepAll = () =>
    decideSetUp(
      library,
      listSetUp(library).map(({ id }) => ({ id, keep: true })),
    );
  await bring('one/memories/account.json', { project_memories: { p1: 'Clay soil.' } });
  for (const [uuid, name] of [
    ['p1', 'Allotment'],
    ['p2', 'Kitchen'],
  ])
    await bring(`two/projects/${uuid}.json`, { uuid, name, docs: [] });
  expect(listSetUp(library).map(({ project }) => project)).toEqual(['Allotment', 'Allotment', 'Kitchen']);
  await keepAll();
  await bring('three/memories/account.json', { project_memories: { p2: 'Gas hob.' } });
  const content = '---\nname: Pets\n---\n- Keeps hens.';
  await bring('four/memories/account.json', { memory_files: [{ path: '/areas/pets.md', content }] });
  await keepAll();
  expect(listed(library)).toEqual(['Allotment 0', 'Kitchen 0']);
  expect(
    ['projects/allotment', 'projects/kitchen', 'MEMORY'].map((name) =>
      readNote(library, `memory/${name}.md`),
    ),
  ).toEqual(['Clay soil.\n', 'Gas hob.\n', '- Keeps hens.\n']);
});
