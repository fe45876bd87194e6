import { expect, onTestFinished, test, vi } from 'vitest';
import { withLocalDates } from './local-dates';
import { takePeriods } from './periods';

const WEDNESDAY = new Date(2027, 5, 16, 12);
const day = (time) => new Date(time).toLocaleDateString('sv');

test.each([
  ['in March', '2027-03-01', '2027-04-01'],
  ['May 2023', '2023-05-01', '2023-06-01'],
  ['3rd of May, 2023', '2023-05-03', '2023-05-04'],
  ['Sept 9, 2025', '2025-09-09', '2025-09-10'],
  ['on 2026-12-31', '2026-12-31', '2027-01-01'],
  ['2026-12-24', '2026-12-24', '2026-12-25'],
  ['24/12/2026', '2026-12-24', '2026-12-25'],
  ['past 3 days', '2027-06-13', '2027-06-16'],
  ['in 2025', '2025-01-01', '2026-01-01'],
  ['yesterday', '2027-06-15', '2027-06-16'],
  ['last week', '2027-06-07', '2027-06-14'],
  ['this month', '2027-06-01', '2027-07-01'],
  ['two days ago', '2027-06-14', '2027-06-15'],
  ['last Wednesday', '2027-06-09', '2027-06-10'],
  ['last spring', '2027-03-01', '2027-06-01'],
  ['last summer', '2026-06-01', '2026-09-01'],
  ['this summer', '2027-06-01', '2027-09-01'],
  ['Last Winter', '2026-12-01', '2027-03-01'],
  ['in the fall', '2026-09-01', '2026-12-01'],
  ['in the autumn of 2024', '2024-09-01', '2024-12-01'],
  ['spring last year', '2026-03-01', '2026-06-01'],
  ['between March and May', '2027-03-01', '2027-06-01'],
  ['between November and February', '2026-11-01', '2027-03-01'],
  ['from March to May 2025', '2025-03-01', '2025-06-01'],
  ['from November 2024 until February', '2024-11-01', '2025-03-01'],
  ['from 3 to 10 June', '2027-06-03', '2027-06-11'],
  ['between the 3rd and the 10th of June', '2027-06-03', '2027-06-11'],
  ['June 3-10, 2025', '2025-06-03', '2025-06-11'],
  ['from 2026-01-05 to 2026-02-01', '2026-01-05', '2026-02-02'],
  ['between 2023 and 2025', '2023-01-01', '2026-01-01'],
  ['from spring to autumn 2025', '2025-03-01', '2025-12-01'],
  ['since October', '2026-10-01', '2027-06-16'],
])('%s', (text, start, end) => {
  const { periods, rest } = takePeriods(`beta ${text}?`, WEDNESDAY);
  expect([day(periods[0].start), day(periods[0].end), rest.replaceAll(' ', '')]).toEqual([
    start,
    end,
    'beta?',
  ]);
});

test('words that only look like dates stay words', () => {
  for (const text of [
    'we may march',
    'port 2024',
    'Spring Security',
    'filters in Spring Security',
    'beans in Spring',
    'cors in spring boot',
    'my last Spring Boot app',
    'this spring boot app',
    'from 3 to 10',
    'ports 2000-2048',
    'in marching order',
    'logs/2026-01-01.txt',
    '2026-01-01.txt',
    '2026-02-30',
    'v 1.2.2026.4',
  ])
    expect(takePeriods(text, WEDNESDAY)).toEqual({ periods: [], names: [], rest: text });
});

test('south of the equator, spring begins in September', () => {
  vi.stubEnv('TZ', 'Australia/Sydney');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(day(takePeriods('last spring', WEDNESDAY).periods[0].start)).toBe('2026-09-01');
});

test.each([
  ['de', '3. bis 10. Juni 2026', '2026-06-03', '2026-06-11'],
  ['de', 'letzte Woche', '2027-06-07', '2027-06-14'],
  ['de', 'vorgestern', '2027-06-14', '2027-06-15'],
  ['de', 'vor zwei Wochen', '2027-05-31', '2027-06-07'],
  ['de', 'im März', '2027-03-01', '2027-04-01'],
  ['fr', 'en decembre 2025', '2025-12-01', '2026-01-01'],
  ['fr', 'il y a 3 jours', '2027-06-13', '2027-06-14'],
  ['es', '24 de diciembre de 2026', '2026-12-24', '2026-12-25'],
  ['es', 'la semana pasada', '2027-06-07', '2027-06-14'],
  ['pl', '3 maja 2026', '2026-05-03', '2026-05-04'],
  ['ru', 'в декабре', '2027-12-01', '2028-01-01'],
  ['ru', 'на прошлой неделе', '2027-06-07', '2027-06-14'],
  ['he', 'בדצמבר', '2027-12-01', '2028-01-01'],
  ['ja', '先月', '2027-05-01', '2027-06-01'],
  ['zh', '2026年3月', '2026-03-01', '2026-04-01'],
])('%s: %s', (language, text, start, end) => {
  const { periods, rest } = withLocalDates(takePeriods(`beta ${text}`, WEDNESDAY), [language], WEDNESDAY);
  expect([day(periods[0].start), day(periods[0].end), rest.trim()]).toEqual([start, end, 'beta']);
});

test('a date is not read in a language that was not asked for, nor out of an ordinary word', () => {
  for (const text of ['hier klicken', 'so ein Tag', 'Maibaum im Maisfeld', 'Bilder August Macke', 'мой маяк'])
    expect(withLocalDates(takePeriods(text, WEDNESDAY), ['de'], WEDNESDAY).rest).toBe(text);
});
