import { sumBy } from 'es-toolkit';
import { plural } from '../base/text';
import type { Context } from './build-context';
import type { Span } from './exchanges';

export const messagesIn = (spans: Span[]): number => sumBy(spans, ({ start, end }) => end - start);

/** The sentence under the slider, in three parts so that a window can stress the middle one. */
export function describeContext({ send, total, start, summary }: Context): [string, string, string] {
  const share = `${send.length.toLocaleString('en')} of ${plural(total, 'message')}`;
  const rest = summary
    ? ` and a summary of ${messagesIn(summary.covers).toLocaleString('en')}`
    : start < total && `, from message ${start.toLocaleString('en')}`;
  return ['Next prompt uses ', share, rest || ''];
}
