import type { Handlers } from '#shared/ipc/call';
import type { workCalls } from '#shared/ipc/work';
import type { Services } from '../services/services';

export function workHandlers({ library: { reader } }: Services): Handlers<typeof workCalls> {
  return {
    'work.activity': ({ limit, ...filter }) => reader.activity(filter, limit),
    'work.actions': ({ id, message, at }) => reader.actionsAt(id, message, at),
    'work.filesChanged': ({ id, path }) => reader.filesChanged(id, path),
    'work.hasActions': ({ ids }) => reader.hasActions(ids),
  };
}
