import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { zipOf } from '../../electron/formats/test-support';
import { expect, test } from '../support/fixtures';

const MB = 2 ** 20;
const MOST_MEMORY = 600 * MB;

test('oversized, over-nested and over-compressed files are refused within a cap on memory', async ({
  user,
}) => {
  const megabyte = gzipSync(Buffer.alloc(MB, 'a'));
  let nested = await zipOf({ 'a.txt': 'User: Hi' });
  for (const _ of [1, 2, 3]) nested = await zipOf({ 'inner.zip': nested });
  const deep = `{"history": ${'['.repeat(10 * MB)}${']'.repeat(10 * MB)}}`;
  const files = {
    'deep.json': `[${deep}]`,
    'deep.jsonl': `{"a": 1}\n${deep}\n{"a": 1}\n`,
    'bomb.json.gz': Buffer.concat([gzipSync('[{"title": "'), ...Array(8000).fill(megabyte)]),
    'nested.zip': nested,
    'long.txt': 'User: Hi\n\nAssistant: Hello\n\n'.repeat(5000),
  };
  const paths = Object.entries(files).map(([name, content]) => user.write(name, content));
  truncateSync(paths.at(-1), 4000 * MB);

  const meter = user.write(
    'meter.cjs',
    'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))',
  );
  user.env.NODE_OPTIONS = `--require ${JSON.stringify(meter)}`;
  const { code, stdout, stderr } = await user.run(['import', '--json', ...paths]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).failed.map(({ reason }) => reason)).toEqual(
    [/nested/, /not valid JSON/, /times its size/, /inside 3 others/, /64 MB/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  const peaks = [...stderr.matchAll(/^peak (\d+)/gm)].map(([, kilobytes]) => Number(kilobytes) * 1024);
  expect(peaks).not.toEqual([]);
  expect(Math.max(...peaks)).toBeLessThan(MOST_MEMORY);
});
