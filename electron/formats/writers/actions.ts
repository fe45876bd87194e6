import { describeAction, interleaved } from '#shared/chat/describe-actions';
import type { Action, Message } from '#shared/chat/schema';
import { fenced } from '../reading/parts';

/** A message whose actions are part of its text, where they happened, for whatever takes only text. */
export function withActionsInText({ actions, ...message }: Message): Message {
  if (!actions) return message;
  const runs = [...Map.groupBy(actions, ({ at }) => at)].map(([at, own]) => ({ at, own }));
  const pieces = interleaved(message.content, runs).flatMap(({ text, run }) => [
    text.replace(/^\n+/, ''),
    run && fenced(run.own.map(linesOf).join('\n')),
  ]);
  return { ...message, content: pieces.filter(Boolean).join('\n\n') };
}

function linesOf(action: Action): string {
  const details = [action.diff, action.output].flatMap((text) => text?.replace(/^/gm, '    ') ?? []);
  return [describeAction(action), ...details].join('\n');
}
