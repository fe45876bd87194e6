import { expect, test } from 'vitest';
import { toolServer } from '#shared/tool-server-schema';
import { describePlace, placeFrom } from '#shared/tool-servers';
import { conceal, reveal } from './place-secrets';

test.each([
  ['https://a.test/mcp?apiKey=«abc»&profile=work'],
  ['https://a.test/s/«Zm9vYmFy1234Zm9vYmFy1234==»/mcp'],
  ['https://me:«p$&ss»@a.test/mcp'],
  ['npx -y server postgresql://me:«hunter2»@localhost/shop'],
  ['npx server --api-key «abc» --token=«d=e» --port 80'],
  ['npx mcp-remote https://a.test/mcp --header "Authorization: Bearer «0123456789abcdefgh»"'],
  ['docker run -e GITHUB_TOKEN=«abc» image'],
  ['npx server --key /etc/a.pem --no-auth --quiet ~/notes'],
  ['https://a-very-long-name-with-1-digit.test/mcp'],
])('%s', (marked) => {
  const typed = placeFrom(marked.replace(/[«»]/g, ''));
  const { place, secrets } = conceal(typed);
  let count = 0;
  expect(describePlace(place)).toBe(marked.replace(/«.*?»/g, () => `[secret-${++count}]`));
  expect(reveal(toolServer.shape.place.parse(place), secrets)).toEqual(typed);
});
