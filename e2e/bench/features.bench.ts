// Each feature, small and at ten times the size, through whichever of the window, the command and MCP have it.
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from '@playwright/test';
import { range } from 'es-toolkit';
import { claude } from '../../electron/formats/agents/test-support';
import { button, chatList, composer } from '../support/actions';
import { answerPicker } from '../support/app';
import { expect, test } from '../support/fixtures';
import type { Running, User } from '../support/user';
import { callFrom, recordSmoothness, SMOOTH, toShow } from './frames';
import { adoptNewHome, chatsOf, MEDIUM, textsOf, writeExport, writeSession } from './libraries';
import { timeTool } from './mcp';
import { count, medians, timed, timeOf } from './measure';
import { queriesFor } from './queries';
import { codeAndMaths, streamOn } from './replies';
import { againstATenth, FLAT, LINEAR, type Times } from './report';

const DAY_MS = 86_400_000;
const ACTIONS_A_TURN = 50;

/** The app goes on starting for a moment after it can be used. */
async function settled(user: User, ...args: string[]): Promise<Running> {
  const running = await user.launch(...args);
  await sleep(1500);
  return running;
}

const afterClick = (control: Locator, selector: string, text?: RegExp): Promise<number> =>
  toShow(control.page(), () => control.click(), selector, text);

const timeCommand = async (user: User, ...args: string[]): Promise<number> =>
  (await medians(range(3), [() => timeOf(user, ...args)]))[0];

async function tableTimes(page: Page, word: string): Promise<Times> {
  const type = () => page.getByRole('textbox', { name: 'Search the library' }).fill(word);
  const firstRow = '[role=grid] [aria-rowindex="2"]';
  const opening = await afterClick(page.getByRole('button', { name: /^Library/ }), firstRow);
  const newest = (await page.locator(firstRow).locator('[title]').first().textContent()).match(/\d+$/)[0];
  const otherRow = new RegExp(`^\\D*(?!${newest})\\d`);
  return {
    'Library table: open': [opening, FLAT],
    'Library table: sort': [
      await afterClick(button(page.getByRole('grid'), 'Title'), firstRow, otherRow),
      FLAT,
    ],
    'Library table: search': [await toShow(page, type, 'main [role=status]', / of /), FLAT],
  };
}

async function timeRecalling(page: Page, question: string): Promise<number> {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill(question);
  return afterClick(button(page, 'Answer from these'), '[aria-label=Passages][aria-busy=false]');
}

async function backupTimes(user: User, page: Page): Promise<Times> {
  const backUp = () => timed(() => callFrom(page, 'backups.run'));
  const first = await backUp();
  await user.json('undo', (await user.json('list', '--limit', '1'))[0].id);
  const next = await backUp();
  const { backups, problem } = await callFrom(page, 'backups.list');
  expect([backups.length > 0, problem]).toEqual([true, undefined]);
  return { 'Daily backup: the first': [first, LINEAR], 'Daily backup: after one change': [next, LINEAR] };
}

test('the library table, recall and the daily backup', ({ user }) => {
  const { question, 'two words': pairs } = queriesFor([...chatsOf(MEDIUM / 10)]);
  return againstATenth(MEDIUM, 'messages', async (messages) => {
    adoptNewHome(user, `home ${messages}`);
    await user.json('import', writeExport(user, 'chats.json', chatsOf(messages)));
    const { app, page } = await settled(user);
    const times: Times = {
      ...(await tableTimes(page, pairs[0])),
      '`backscroll list`': [await timeCommand(user, 'list', '--limit', '50'), FLAT],
      'Recall in the window': [await timeRecalling(page, question[0]), FLAT],
      '`backscroll recall`': [await timeCommand(user, 'recall', question[0]), FLAT],
      'Recall over MCP': [await timeTool(user, 'recall', (round) => ({ question: question[round] })), FLAT],
      ...(await backupTimes(user, page)),
    };
    await app.close();
    return times;
  });
});

test('a project of many files', ({ user, model }) => {
  const texts = textsOf(8000);
  model.onMessage(/./, ({ messages }) => ({ content: `Answer to ${messages.at(-1).content}` }));
  return againstATenth(1000, 'files', async (files) => {
    adoptNewHome(user, `home ${files}`);
    const [path] = range(files).map((at) =>
      user.write(`shelf ${files}/${at}.md`, texts.slice(8 * at, 8 * at + 8).join('\n\n')),
    );
    const { app, page } = await settled(user);
    await button(page, 'New project').click();
    await page.getByRole('combobox', { name: 'Name' }).fill('Shelf');
    await page.keyboard.press('Enter');
    await answerPicker(app, dirname(path));
    const adding = await afterClick(button(page, 'Add a folder…'), '[aria-label=Files] li', /shelf/);
    async function timeAsking(prompt: string): Promise<number> {
      await button(page, 'Send').waitFor();
      await composer(page).fill(prompt);
      const answer = new RegExp(`Answer to .*${prompt}`);
      const time = await toShow(
        page,
        () => page.keyboard.press('Enter'),
        'article[aria-label=Reply]',
        answer,
      );
      expect(JSON.stringify(model.getRequests().at(-1).body)).toMatch(/\d\.md/);
      return time;
    }
    const times: Times = {
      'Project: add a folder': [adding, LINEAR],
      'Project: first prompt to its reply': [await timeAsking('database schema'), LINEAR],
      'Project: next prompt to its reply': [await timeAsking('error handling'), FLAT],
      '`backscroll project list`': [await timeCommand(user, 'project', 'list'), FLAT],
      'Project: its brief over MCP': [
        await timeTool(user, 'read_working_context', () => ({ project: 'Shelf' })),
        FLAT,
      ],
    };
    await app.close();
    return times;
  });
});

/** A prompt, edits and commands by turns, and a reply. */
function turnOf(texts: string[], turn: number, actions: number): object[] {
  const textAt = (at: number): string => texts[at % texts.length];
  const did = (at: number): object[] =>
    at % 2
      ? claude.did('Bash', { command: `npm test -- case${at}` }, textAt(at))
      : claude.did('Edit', {
          file_path: `/work/src/file${at % 200}.ts`,
          old_string: 'a',
          new_string: textAt(at),
        });
  return [
    claude.user(`Task ${turn}: ${textAt(2 * turn)}`),
    ...range(turn * actions, (turn + 1) * actions).flatMap(did),
    claude.reply(`Finished task ${turn}.`),
  ];
}

test('a session of many actions', ({ user }) => {
  const texts = textsOf(1000);
  return againstATenth(5000, 'actions', async (actions) => {
    adoptNewHome(user, `home ${actions}`);
    const turns = range(actions / ACTIONS_A_TURN);
    const lines = turns.flatMap((turn) => turnOf(texts, turn, ACTIONS_A_TURN));
    const folder = writeSession(user, 0, new Date(Date.now() - DAY_MS).toISOString(), lines);
    const importing = await timeOf(user, 'import', folder, '--keep', 'details');
    const [{ id }] = await user.json('search', 'ran:case99');
    const { app, page } = await settled(user);
    const row = chatList(page).getByRole('button', { name: 'Task 0' });
    const times: Times = {
      'Session: import': [importing, LINEAR],
      'Session: open': [await afterClick(row, 'article', new RegExp(`Finished task ${turns.at(-1)}`)), FLAT],
      'Session: Files changed': [
        await afterClick(button(page, 'Files changed'), '[aria-label=Changes] li'),
        LINEAR,
      ],
      'Session: `backscroll show`': [await timeCommand(user, 'show', id), LINEAR],
      'Session: `backscroll search ran:`': [await timeCommand(user, 'search', 'ran:case99'), FLAT],
      'Session: a page over MCP': [await timeTool(user, 'read_chat', () => ({ id, actions: true })), FLAT],
    };
    await app.close();
    return times;
  });
});

test('Activity over a year', ({ user }) => {
  const texts = textsOf(1000);
  return againstATenth(360, 'days of 20 prompts', async (days) => {
    adoptNewHome(user, `home ${days}`);
    const [folder] = range(2 * days).map((session) => {
      const date = new Date(Date.now() - ((session + 1) * DAY_MS) / 2).toISOString();
      const lines = range(10).flatMap((turn) => turnOf(texts, 10 * session + turn, 4));
      return writeSession(user, session, date, lines);
    });
    await user.json('import', folder, '--keep', 'actions');
    const { app, page } = await settled(user);
    const times: Times = {
      'Activity: open': [await afterClick(button(page, 'Activity'), '[aria-label=Activity] li'), FLAT],
      '`backscroll activity`, a week': [await timeCommand(user, 'activity', '--since', '7d'), FLAT],
      '`backscroll activity`, all': [await timeCommand(user, 'activity', '--since', '1y'), LINEAR],
    };
    await app.close();
    return times;
  });
});

test('four streaming columns', ({ user, model }) => {
  streamOn(model, 'Derive', codeAndMaths(20));
  return againstATenth(200, 'messages', async (messages) => {
    adoptNewHome(user, `home ${messages}`);
    const running = await settled(user, '--session', await user.haveChat('Columns', textsOf(messages)));
    const { app, page } = running;
    await composer(page).fill('Derive it');
    await page.getByRole('button', { name: 'Model:' }).click();
    await button(page, 'Compare models side by side…').click();
    await page.getByRole('button', { name: /^Remove / }).click();
    for (const name of ['gpt-4o', 'gpt-4o-mini', 'gpt-4.1-mini', 'gpt-4.1-nano']) {
      await page.getByRole('combobox', { name: 'Find a model' }).fill(name);
      await page.getByRole('option', { name, selected: true }).waitFor();
      await page.keyboard.press('Enter');
    }
    const start = await afterClick(button(page, 'Compare'), '[aria-label^="Version 4"]', /Step 0/);
    await recordSmoothness(running, `Four columns stream, ${count(messages)} messages`, SMOOTH, () =>
      sleep(4000),
    );
    await expect(page.locator('[aria-label^=Version][aria-busy=false]')).toHaveCount(4);
    await app.close();
    return { 'Four columns: Compare to the last one’s first words': [start, FLAT] };
  });
});
