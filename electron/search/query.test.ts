// How what was typed is understood: flags, key words, dates, spellings and other languages.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelsInUse } from '../store/index/list';
import { LANGUAGE_CODES, stemsOf } from '../store/words/languages';
import { preview } from './preview';
import { libraryOf, marked } from './test-support';

const daysAgo = (days) => {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - days, 12).toISOString();
};

test('a command is found as typed, ahead of chats that only hold its other words', async () => {
  const commands = ['git commit -m', 'tar -xzf', 'rm -rf', 'ls -la', 'git push --force', 'npm ci --dry-run'];
  const decoys = commands.flatMap((command) =>
    Array.from({ length: 12 }, (_, number) => {
      const words = command.replace(/ -\w+$|--/, '');
      return [`${words} ${number}`, [words, words]];
    }),
  );
  const { find } = await libraryOf({
    ...Object.fromEntries(
      commands.map((each, at) => [`${at}`, [`${'Well. '.repeat(99)}Run \`${each} x\`.`]]),
    ),
    ...Object.fromEntries(decoys),
  });
  const first = commands.map((command) => find(command).hits[0]);
  expect(first.map(({ title }) => title)).toEqual(['0', '1', '2', '3', '4', '5']);
  expect(first.map((hit) => marked(hit).join())).toEqual(commands);
  for (const [query, title] of [
    ['-rf', '2'],
    ['--force', '4'],
    ['how do I use tar -xzf?', '1'],
  ])
    expect(find(query).hits[0].title).toBe(title);
});

test('a minus still excludes the chats that hold the word, unless as a flag', async () => {
  const { titles } = await libraryOf({
    Draft: ['launch draft'],
    Hyphen: ['launch timing, first-draft'],
    Final: [`${'Well. '.repeat(99)}launch timing`],
    Scattered: ['timing timing', 'launch launch'],
    Elsewhere: ['pandoc -draft'],
    Apart: ['docker run --rm -it alpine'],
    Compose: ['docker compose run -it'],
  });
  expect(titles('launch timing -draft')).toEqual(['Final', 'Scattered']);
  expect(titles('docker -it -compose')).toEqual(['Apart']);
  expect(titles('docker -"it"')).toEqual([]);
});

test('a question keeps its key word, and finds no word that merely starts alike', async () => {
  const { titles } = await libraryOf({
    A: ['You can sort an array in place, or take a copy of it first'],
    B: ['array array'],
    C: ['The never type has no values, and so it marks dead code'],
    D: ['never never'],
    E: ['A while loop tests first, and may not run at all'],
    F: ['loop loop'],
    G: ['The interview went well'],
  });
  const questions = ['how do I sort an array?', 'what is the never type?', 'when does a while loop end?'];
  expect(questions.map((question) => titles(question)[0])).toEqual(['A', 'C', 'E']);
  expect([titles('interface'), titles('which interface was it?')]).toEqual([[], []]);
});

test('a date alone lists its chats, after those that hold its words', async () => {
  const { titles } = await libraryOf({
    Eve: { texts: ['Goose'], date: new Date(2020, 11, 24, 12).toISOString() },
    Midnight: { texts: ['Presents'], date: new Date(2020, 11, 25).toISOString() },
    Plan: { texts: ['Due 2020-12-24, in December 2020'], date: '2020-06-01T12:00:00Z' },
  });
  expect(titles('2020-12-24')).toEqual(['Plan', 'Eve']);
  for (const query of ['24.12.2020', '12/24/2020', '24 décembre 2020', '2020年12月24日', '24 декабря 2020'])
    expect([query, titles(query).filter((title) => title !== 'Plan')]).toEqual([query, ['Eve']]);
  expect(titles('december 2020')).toEqual(['Plan', 'Midnight', 'Eve']);
  expect(titles('Dezember 2020')).toEqual(['Midnight', 'Eve']);
  expect(titles('2020')).toEqual(['Plan', 'Midnight', 'Eve']);
});

test('a question about a time finds its chats, in whatever words it is put', async () => {
  const { titles } = await libraryOf({
    Then: { texts: ['Goose'], date: daysAgo(1) },
    Near: { texts: ['May I ask about yesterday?'], date: daysAgo(3) },
    Far: { texts: ['The work is done'], date: daysAgo(200) },
  });
  for (const query of [
    'what did I ask yesterday',
    'gestern',
    'hier',
    'ayer',
    'вчера',
    'أمس',
    'אתמול',
    '昨天',
  ])
    expect([query, titles(query)]).toEqual([query, ['Then']]);
  expect(titles('yesterday')).toEqual(['Near', 'Then']);
  expect(titles('what did I work on yesterday?').filter((title) => title !== 'Near')).toEqual([
    'Then',
    'Far',
  ]);
  const month = new Date(daysAgo(200)).toLocaleString('en', { month: 'long' });
  expect(titles(month)).toContain('Far');
});

test.each([
  ['Été', 'été'],
  ['E\u0301te\u0301', 'ÉTÉ'],
  ['Работа', 'работа'],
  ['ΟΔΟΣ', 'οδος'],
  ['Straße', 'STRASSE'],
  ['İzmir', 'izmir'],
  ['ｶﾒﾗ', 'カメラ'],
])('the project or tag %s is also %s', async (name, typed) => {
  const { titles, library } = await libraryOf({
    A: { texts: ['one'], project: name, tags: [name] },
    B: { texts: ['two'], project: typed, tags: [typed] },
    C: { texts: ['three'], project: 'Other', tags: ['other'] },
  });
  for (const operator of ['project', 'tag'])
    expect(titles(`${operator}:${typed}`).sort()).toEqual(['A', 'B']);
  expect(labelsInUse(library.index).projects.map(({ chats }) => chats)).toEqual([2, 1]);
  expect(titles('', { privateProjects: [typed] })).toEqual(['C']);
});

/** Each row is a text, a query that must find it, and what is then marked. */
async function expectFound(rows) {
  const { find, library } = await libraryOf(Object.fromEntries(rows.map(([text], at) => [`${at}`, [text]])));
  const found = rows.map(([text, query], at) => {
    const { hits, correction, isPartial } = find(`${query} `);
    const hit = hits.find(({ title }) => title === `${at}`);
    const shown = hit && preview(library.index, { ...hit, query: `${query} `, step: 0 }).matches;
    return [text, query, !correction && !isPartial && shown ? marked(hit).join() : 'not found'];
  });
  expect(found).toEqual(rows);
}

test('hyphens and the separators in numbers may be put in or left out', () =>
  expectFound([
    ['The Wi-Fi is down', 'wifi', 'Wi-Fi'],
    ['The wifi is down', 'Wi-Fi', 'wifi'],
    ['Two e-mails came', 'email', 'e-mails'],
    ['Two emails came', 'e-mail', 'emails'],
    ['The wifi is down', 'is the Wi-Fi up?', 'wifi'],
    ['A Wi\u2011Fi-enabled plug', 'wifi', 'Wi\u2011Fi'],
    ['Try GPT-4', 'gpt4', 'GPT-4'],
    ['It cost 18,400 in all', '18400', '18,400'],
    ['It cost 18400 in all', '18,400', '18400'],
    ['It cost 18400 in all', 'was it $18,400?', '18400'],
    ['Rund 1.250.000 Euro', '1250000', '1.250.000'],
    ['Soit 7\u202f300,50', '7300', '7 300'],
    ['Rs 12,50,000', '1250000', '12,50,000'],
    ['السعر ٩٥٠', '950', '٩٥٠'],
  ]));

test('words are found in their other forms, in many languages', () =>
  expectFound([
    ['سافر إبراهيم', 'ابراهيم', 'إبراهيم'],
    ['في المستشفى', 'مستشفي', 'المستشفى'],
    ['ذهبت بالسيارة', 'سياره', 'بالسيارة'],
    ['سيارة جديدة', 'السيارات', 'سيارة'],
    ['والكتاب هنا', 'كتاب', 'والكتاب'],
    ['مَدْرَسَةٌ كبيرة', 'مدرسة', 'مَدْرَسَةٌ'],
    ['جمـــيل', 'جميل', 'جمـــيل'],
    ['این کتاب‌ها', 'كتاب', 'کتاب'],
    ['נסענו לחיפה', 'חיפה', 'לחיפה'],
    ['נסענו לחיפה', 'בחיפה', 'לחיפה'],
    ['וכשהילדים באו', 'ילד', 'וכשהילדים'],
    ['שָׁלוֹם לכולם', 'שלום', 'שָׁלוֹם'],
    ['בבית שלנו', 'בית', 'בבית'],
    ['Поговорили о новой квартире', 'новая квартира', 'новой квартире'],
    ['Пять систем', 'система', 'систем'],
    ['Мои gitнастройки', 'настройка', 'настройки'],
    ['Він із книгою', 'книга', 'книгою'],
    ['Των ανθρώπων', 'άνθρωπος', 'ανθρώπων'],
    ['मेरी किताबों में', 'किताब', 'किताबों'],
    ['Wir haben die Häuser gesehen', 'Haus', 'Häuser'],
    ['Nous avons vu des chevaux', 'cheval', 'chevaux'],
    ['Une école pour tous', "l'école", 'école'],
    ['Ella estaba corriendo por el parque', 'correr', 'corriendo'],
    ['Ho letto questi libri', 'libro', 'libri'],
    ['Kitapları okudum', 'kitap', 'Kitapları'],
    ['Se on talossa', 'talo', 'talossa'],
  ]));

test('every stemmer takes any word, and gives only letters', () => {
  const alphabets = ['aeinrstßéıłđ', 'аеийнстьїє', 'αεηιοςσμν', 'कतिेों़्', 'கமளுை்', 'اةتلنويَـ', 'הוימםתשְ'];
  const word = fc
    .constantFrom(...alphabets)
    .chain((letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 12 }));
  fc.assert(
    fc.property(word, (each) => {
      expect(stemsOf(each, LANGUAGE_CODES).filter((stem) => !/^[\p{L}\p{M}]+$/u.test(stem))).toEqual([]);
    }),
    { numRuns: 300 },
  );
});

test('the form typed comes first, and English is not stemmed as another language', async () => {
  const { titles } = await libraryOf({
    Other: ['Поездка в столицу'],
    Typed: ['Это большая и очень старая столица'],
    Swedish: ['Det är inte mitt plan och jag har bilarna'],
    English: ['The planet is far from us'],
  });
  expect(titles('столица')).toEqual(['Typed', 'Other']);
  expect([titles('role:user столицы').sort(), titles('role:assistant столицы')]).toEqual([
    ['Other', 'Typed'],
    [],
  ]);
  expect(titles('plan ')).toEqual(['Swedish']);
});
