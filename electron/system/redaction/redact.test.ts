import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeKey } from '../../formats/agents/test-support';
import { redact } from './redact';

const pem = (word) => `-----${word} OPENSSH PRIVATE KEY-----`;
const TOKENS = [
  fakeKey('sk-', 48),
  fakeKey('sk-proj-', 100),
  fakeKey('sk-ant-oat01-'),
  fakeKey('sk-or-v1-', 64),
  fakeKey('AIza', 35),
  fakeKey('AQ.', 50),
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
  ...[
    'mysql -u root -p«swordfish» shop, or `mysqldump -h db \\\n  -p«a1!b» shop`',
    "mariadb -p'«two words»' -e 'select 1'",
    'curl -sS "https://a.test/?a=1&b=2" -u admin:«letmein» and curl --user "me:«a b»" x',
    'sshpass -p «letmein» ssh -p 2222 host',
    'docker login -u me -p «letmein» r.test && redis-cli -a «opensesame» ping',
    'echo «letmein» | sudo -S ls; echo "pi:«berry»" | sudo chpasswd',
    'htpasswd -bc .htpasswd ann «letmein»',
    'tool --password «letmein» --verbose, tool --token «f3a9c1d07be2aa» go',
    "CREATE ROLE app WITH LOGIN PASSWORD '«it''s me»'; alter user app with password '«letmein»';",
    "CREATE USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '«letmein»';",
    "SET PASSWORD FOR 'a'@'%' = '«letmein»'; CREATE USER scott IDENTIFIED BY «tiger»;",
    'My password is «Tr0ub4dor&3». Is that good?',
    'my wifi password is «swordfish», and the password for the old router was «blue-horse-staple».',
    'The password is "«correct horse battery»" and my PIN is «4821».',
    'I changed my password to «sunflower». Log in with password «hunter22» or use «hunter33» as the password.',
    'My API key is «f3a9c1d07be2f3a9», my OpenWeather key is `«0a1b2c3d4e5f6a7b»`',
    'Passwort: «Sonnenblume»\nMot de passe : «soleil99»\nContraseña: «girasol»\nПароль: «подсолнух7»',
    'Mein Routerpasswort lautet «Blume#77». 我的密码是«abc12345»，パスワードは«sakura22»です',
    '- **Password:** «swordfish»\n- **API key**: `«f3a9c1d07be2f3a9»`\n- Password: «**hunter22**»',
    'Password (admin): `«letmein»`\nPassword:\n```\n«hunter22»\n```',
    '| Field | Value |\n|---|---|\n| User | annabel |\n| **Password** | `«swordfish»` |\n| Host | db1.test |',
    '| Site | Password | Note |\n| :-- | --- | --- |\n| Bank | «swordfish» | old123 |\n| Shop | «a1!b2» | |\n\n| a | b12345 | c |',
    'Here, at last, it is\nsite,user,password\nbank,annabel,«swordfish»\r\nshop,ann,«hunter22»',
    'pw: «hunter22»; the db password = «hunter33» Server=db;Uid=sa;Pwd=«hunter44»;',
    'my gmail password is: «letmein»\nthe admin password is **«swordfish»** and nothing else',
    'Password: «swordfish» Host: db | Site | Password | |---|---| | Bank | «sunflower…»',
    'the password I use is «elephant7», my password is «Plum.Tree77» and my API key is «AbCdEfGhIjKlMnOp»',
    '__Password:__ «elephant»\n<b>Password:</b> «hunter22» <password>«letmein»</password>',
    "wget --http-password=«letmein» x; GRANT ALL ON *.* TO ann IDENTIFIED BY '«letmein»'",
    'Password\t«hunter22»\nUsername\tannabel',
  ].map((marked) => [marked]),
])('redacts just the value in %j', async (marked) => {
  const redacted = marked.replace(/«[^»]*»/g, '[redacted]');
  expect(await redact(marked.replace(/[«»]/g, ''))).toBe(redacted);
  expect(await redact(redacted)).toBe(redacted);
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
  'mkdir -p build && docker run -u 1000:1000 --name mysql -p3306:3306 -p 80:80 mysql',
  'mysql -u root -p shop; mysql -p"$DB_PASSWORD" -P3306; mysql -p<password>; cp -pr a b',
  'curl -u user:password x; curl -u "$NAME:$TOKEN" x; curl x | docker run -u 1000:1000 y',
  'sshpass -f file ssh -p 2222 host. Use the --password option, or --no-password instead',
  "CREATE USER a WITH PASSWORD 'your_password'; ALTER USER a PASSWORD '%s'; a row is identified by 'id'",
  'My password is too short. The password is incorrect. My password is expired, the password is case-sensitive.',
  'The password is 8-20 characters. The password is hashed. My API key is invalid. The key is consistency.',
  'Das Passwort ist abgelaufen. Passwort: erforderlich oder nicht. 密码是必填的',
  'input("Password: ") + other("x"); print("Password: " + typed + "!")',
  '  password: hashedValue\n  password: varchar\n**Password:** Required\n**Password:** at least 8 characters',
  '| Column | Type |\n|---|---|\n| password | VARCHAR(255) |\n| password | string |\n| token | expires hourly |',
  '| User | Password |\n|---|---|\n| ann | ******** |\n| bob | (see the vault) |',
  `login(password='testpassword'); config['SECRET_KEY'] = 'my_secret_key'`,
  'I moved my password to 1Password. The secret is 10000-steps-a-day. The token is refreshAccessToken.',
  'name, password, email\nfirst, second, third',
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
