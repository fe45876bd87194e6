import { expect, test } from 'vitest';
import { desktopEntry } from './desktop-entry';

test('an odd path stays one argument, on one line', () => {
  expect(desktopEntry('App', ['/my apps/100%/$a"b\\c\nd', '--x']).split('\n')).toContain(
    String.raw`Exec="/my apps/100%%/\\$a\\"b\\\\c\nd" "--x"`,
  );
});
