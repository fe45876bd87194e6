import { expect, test } from 'vitest';
import { takePeriods } from './periods';

const WEDNESDAY = new Date(2027, 5, 16, 12);
const day = (time) => new Date(time).toLocaleDateString('sv');

test.each([
  ['in March', '2027-03-01', '2027-04-01'],
  ['May 2023', '2023-05-01', '2023-06-01'],
  ['3rd of May, 2023', '2023-05-03', '2023-05-04'],
  ['Sept 9, 2025', '2025-09-09', '2025-09-10'],
  ['on 2026-12-31', '2026-12-31', '2027-01-01'],
  ['in 2025', '2025-01-01', '2026-01-01'],
  ['yesterday', '2027-06-15', '2027-06-16'],
  ['last week', '2027-06-07', '2027-06-14'],
  ['this month', '2027-06-01', '2027-07-01'],
  ['two days ago', '2027-06-14', '2027-06-15'],
  ['last Wednesday', '2027-06-09', '2027-06-10'],
])('%s', (text, start, end) => {
  const { periods, rest } = takePeriods(`beta ${text}?`, WEDNESDAY);
  expect([day(periods[0].start), day(periods[0].end), rest.replaceAll(' ', '')]).toEqual([
    start,
    end,
    'beta?',
  ]);
});

test('words that only look like dates stay words', () => {
  for (const text of ['we may march', 'port 2024', 'in marching order', 'logs/2026-01-01.txt'])
    expect(takePeriods(text, WEDNESDAY)).toEqual({ periods: [], names: [], rest: text });
});
