import { plural } from '../text';
import type { Context } from './build-context';

/** The sentence under the slider, in three parts so that a window can stress the middle one. */
export function describeContext({ send, total, start }: Context): [string, string, string] {
  const share = `${send.length.toLocaleString('en')} of ${plural(total, 'message')}`;
  return ['Next prompt uses ', share, start < total ? `, from message ${start.toLocaleString('en')}` : ''];
}
