import { coded } from '#shared/base/errors';
import { compactNumber, plural } from '#shared/base/text';
import type { Chat } from '#shared/chat/schema';
import type { ChatEdit } from '#shared/chat-edit';
import { buildContext, describeContext, focusAt, messagesIn } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { parseCount } from '#shared/context/undo';
import { editChat, readChat } from '../../store/library/save';
import { chatIdFor, openLibrary } from './open-library';
import type { Printing } from './output';
import { printResult, warn } from './output';

export async function historyCommand(
  prefix: string,
  action: 'view' | 'set' | 'reset',
  position: string | undefined,
  options: Printing,
): Promise<void> {
  if ((action === 'set') !== (position !== undefined)) throw coded('historyUsage');
  const library = await openLibrary();
  const id = chatIdFor(library, prefix);
  const chat =
    action === 'view'
      ? await readChat(library, id)
      : await editChat(library, id, (current) => [focusEdit(current, position ?? '0')]);
  printContext(chat, options);
}

export async function undoCommand(
  type: 'undo' | 'redo',
  prefix: string,
  count: string | undefined,
  options: Printing,
): Promise<void> {
  const edit = { type, count: parseCount(count) };
  const library = await openLibrary();
  printContext(await editChat(library, chatIdFor(library, prefix), [edit]), options);
}

function printContext(chat: Chat, options: Printing): void {
  const context = buildContext(outlineOf(chat));
  const excluded = messagesIn(context.exchanges.filter((exchange) => exchange.excluded));
  const note = excluded > 0 ? ` ${plural(excluded, 'message')} excluded.` : '';
  // The number that `history set` takes.
  const from = `message ${context.start.toLocaleString('en')}`;
  printResult(
    options,
    { total: context.total, active: context.send.length, start: context.start },
    () =>
      `${describeContext(context, from).join('')} (about ${compactNumber(context.tokens)} tokens).${note}`,
  );
}

function focusEdit(chat: Chat, typed: string): ChatEdit {
  const outline = outlineOf(chat);
  const total = outline.messages.length;
  if (!/^-?\d+$/.test(typed) || Math.abs(Number(typed)) > total) {
    throw coded('noSuchPosition', { typed, first: -total, last: total });
  }
  const wanted = Number(typed) < 0 ? total + Number(typed) : Number(typed);
  const { start } = buildContext({ ...outline, focus: wanted });
  if (start !== wanted)
    warn(`Message ${wanted} is inside an exchange, so the focus starts with its prompt, message ${start}.`);
  return focusAt(outline, start);
}
