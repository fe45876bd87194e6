import { expect, test } from './support/fixtures';

test('only the pages’ own folder is served', async ({ user }) => {
  const { app } = await user.launch();
  const isServed = (path: string) =>
    app.evaluate(
      ({ net }, address) =>
        net.fetch(address).then(
          ({ ok }) => ok,
          () => false,
        ),
      `app://backscroll/${path}`,
    );
  expect(await isServed('index.html')).toBe(true);
  for (const up of ['../', '%2e%2e/', '..%2f', '..\\', '..%5c'])
    expect(await isServed(`${up}main/main.js`)).toBe(false);
});
