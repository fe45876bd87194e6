import { Transform } from 'node:stream';

/**
 * Holds bytes back until a line ends, or until there are more than `most`. The SDK copies all that it has of a
 * message whenever more comes, which for megabytes in a pipe's small pieces blocks the main thread for seconds.
 */
export function wholeLines(most: number): Transform {
  let held: Buffer[] = [];
  let size = 0;
  return new Transform({
    transform(bytes: Buffer, _encoding, done) {
      held.push(bytes);
      size += bytes.length;
      if (size > most || bytes.includes('\n')) {
        this.push(Buffer.concat(held));
        held = [];
        size = 0;
      }
      done();
    },
  });
}
