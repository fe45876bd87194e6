import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatFileText } from '../../store/chats/codec';
import { emptyTrash } from '../../store/library/erase';
import { editChat } from '../../store/library/save';
import { mergeNote } from '../../store/notes/merge-notes';
import { deleteChats, restoreChats, trashedIds } from '../../store/trash/trash';
import { twoMachines } from './test-support';

const ACTIONS = ['sync', 'sync', 'say', 'say', 'rename', 'delete', 'restore', 'empty', 'note', 'strike'];
const steps = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...ACTIONS), fc.nat(2)), {
  minLength: 12,
  maxLength: 20,
});

test('two machines converge, and lose only what someone deleted', () =>
  fc.assert(
    fc.asyncProperty(steps, async (plan) => {
      const { a, b, inTurn } = await twoMachines();
      const ids = [await a.start('0', 'a'), await a.start('1', 'b'), await b.start('2', 'c')];
      await inTurn(a, b);
      const [said, noted] = [new Set(['a', 'b', 'c']), new Set()];
      const linesOf = (each) => each.read('memory/MEMORY.md')?.split('\n').filter(Boolean) ?? [];

      for (const [n, [who, action, which]] of plan.entries()) {
        const each = [a, b][who];
        const { library } = each;
        const [id, lines] = [ids[which], linesOf(each)];
        const isLive = library.index.pathsOf(id).length > 0;
        if (action === 'sync') await each.sync();
        else if (action === 'empty') await emptyTrash(library);
        else if (action === 'restore') await restoreChats(library, trashedIds(library));
        else if (action === 'note' || action === 'strike') {
          if (action === 'note') noted.add(`Line ${n}`) && lines.splice(which, 0, `Line ${n}`);
          else noted.delete(lines.splice(which, 1)[0]);
          each.put('memory/MEMORY.md', lines.map((line) => `${line}\n`).join(''));
        } else if (isLive && action === 'say') said.add(`Said ${n}`) && (await each.say(id, `Said ${n}`));
        else if (isLive && action === 'rename')
          await editChat(library, id, [{ type: 'set', fields: { title: `Title ${n}` } }]);
        else if (isLive) {
          for (const text of await each.texts(id)) said.delete(text);
          await deleteChats(library, [id]);
        }
      }

      await inTurn(a, b, a, b);
      expect(await a.sync()).toMatchObject({ received: 0, sent: 0 });
      const [ours, theirs] = [await a.chats(), await b.chats()];
      expect(ours.map(chatFileText).sort()).toEqual(theirs.map(chatFileText).sort());
      const kept = ours.flatMap(({ messages }) => messages.map(({ content }) => content));
      expect(kept).toEqual(expect.arrayContaining([...said]));
      expect(linesOf(a)).toEqual(linesOf(b));
      expect(linesOf(a).sort()).toEqual([...noted].sort());
    }),
    { numRuns: 6, endOnFailure: true },
  ));

test('removing one of two code blocks takes its own fences with it', () => {
  const [first, second] = ['# One\n```\na\n```\n\n', '# Two\n```\nb\n```\n'];
  const base = first + second;
  expect(mergeNote('note.md', `${base}New\n`, second, base)).toBe(`${second}New\n`);
  expect(mergeNote('note.md', first, `Top\n${base}`, base)).toBe(`Top\n${first}`);
});
