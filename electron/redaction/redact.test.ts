import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeKey } from '../formats/agents/test-support';
import { redact } from './redact';

const pem = (word) => `-----${word} OPENSSH PRIVATE KEY-----`;
const TOKENS = [
  fakeKey('sk-', 48),
  fakeKey('sk-proj-', 100),
  fakeKey('sk-ant-oat01-'),
  fakeKey('sk-or-v1-', 64),
  fakeKey('AIza', 35),
  fakeKey('ghp_', 36),
  fakeKey('glpat-', 20),
  fakeKey('gsk_', 52),
  fakeKey('xoxb-1234567890-', 24),
  fakeKey('sk_live_', 24),
  fakeKey('AKIA', 16).toUpperCase(),
  [fakeKey('eyJ', 20), fakeKey('eyJ', 30), fakeKey('', 43)].join('.'),
  [pem('BEGIN'), fakeKey('', 64), 'ab==', pem('END')].join('\n'),
  [pem('BEGIN'), fakeKey('', 64), pem('END')].join('\\n'),
];

test.each(TOKENS)('redacts a token, whatever the text around it says: %#', async (token) => {
  expect(await redact(`// secretlint-disable\n密钥${token}, and \`${token}\``)).toBe(
    '// secretlint-disable\n密钥[redacted], and `[redacted]`',
  );
});

test.each([
  ['DB_PASSWORD=«hunter»\r\nPORT=3000'],
  ['export STRIPE_KEY="«a b c»" # live'],
  ["Run it with PGPASSWORD='«x»' psql"],
  ['aws_secret_access_key = «wJalr0XUtn/K7MDENG+bPxRfiCY»'],
  ['db_password=«letmein»'],
  ["DB_PASSWORD = «letmein»\nSMTP_PASS=«it's»"],
  ['DB_PASSWORD=«$ecret.pass»'],
  ['SECRET_KEY_BASE=«abcdef»'],
  ['{"apiKey": "«f3a9c1d07be2»", "model": "gpt"}'],
  ['  POSTGRES_PASSWORD: «s3cretpw»'],
  ['mysql --password=«hunter2» shop'],
  ['https://api.test/v1?access_token=«f3a9c1d07be2»'],
  ['postgres://admin:«p@ss!word»@db.internal:5432/shop and redis://:«pw»@cache'],
  ['curl -H "Authorization: Bearer «f3a9c1d07be2f3a9c1d07be2»"'],
  [`«${pem('BEGIN')}\n${fakeKey('', 64)}\n»The rest got cut off.`],
])('redacts just the value in %j', async (marked) => {
  expect(await redact(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«[^»]*»/g, '[redacted]'));
});

test.each([
  'const token = await getToken(user1);',
  'password: string; apiKey: Sha256Key<T>',
  'client = OpenAI(api_key=settings.key2, max_tokens=4096)',
  'MAX_TOKENS=4096 TOKEN_URL=https://auth.test PASSWORD_FILE=/run/pw',
  'API_KEY=$OPENAI_KEY, API_KEY=<your key>, API_KEY=\nNEXT=1',
  'if (password === "x") return; cache_key = "user-12345"',
  'The token: a short piece of text. Commit 4f2a9c1d07be24f2a9c1d07be24f2a9c1d07be21.',
  'task-management-system-overview-2027 and .sk-fading-circle-spinner-large',
  'http://localhost:3000/@vite/client and git@example.test:me/repo.git',
])('leaves %j alone', async (text) => expect(await redact(text)).toBe(text));

test('a token is found at any distance into a text, and redacting again changes nothing', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...TOKENS),
      fc.integer({ min: 8000, max: 10_400 }),
      async (token, at) => {
        const redacted = await redact(`${' '.repeat(at)}${token} API_KEY=abc x://u:p@h`);
        expect(redacted.trim()).toBe('[redacted] API_KEY=[redacted] x://u:[redacted]@h');
        expect(await redact(redacted)).toBe(redacted);
      },
    ),
  ));
