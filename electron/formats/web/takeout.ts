// Google Takeout logs Gemini as activity: one record for each prompt, newest first, with no titles.
import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { errorMessage } from '#shared/base/errors';
import { asList, asRecords, asText, type Loose } from '#shared/base/json';
import { hashOf } from '../../system/hash';
import { markdownFrom } from '../reading/html';
import { fileBeside, loaderOf } from '../reading/neighbours';
import { documentBlock, namedFile } from '../reading/parts';
import type { Found, PartReader, Source, SourceAttachment, SourceMessage } from '../reading/reader';
import { isoTime } from '../reading/times';
import { toChat } from '../reading/to-chat';

export interface Activity {
  /** What the user did, in their language: "Prompted Name a fern". */
  title: string;
  time?: string;
  answerHtml: string;
  /** A canvas's text. */
  note?: string;
  chat?: string;
  files: string[];
}

export const GEMINI = /gemini|bard/i;
const PROMPTED =
  /^(Prompted|Asked|Said|Eingegebener Prompt|送信したメッセージ|Hiciste la petición|Prompt)(\s?[:：]\s*|\s)/i;
/** In any language, a prefix ends in a colon or a no-break space. */
const ANY_PREFIX = /^[^:：\u00a0\n]{2,30}(\s?[:：]\s*|\u00a0)/;
const CANVAS = /^Created Gemini Canvas titled\s/i;
const NOT_A_PROMPT = /^(Gave feedback|Used |Selected |Cleared |Created )/i;

export const chatIdIn = (text: string): string | undefined =>
  /gemini\.google\.com\/(?:u\/\d+\/)?(?:app|gem\/[\w-]+)\/(?:c_)?([\w-]+)/.exec(text)?.[1];

export const takeoutJson: PartReader = {
  recognises: (record) =>
    typeof record.title === 'string' &&
    'header' in record &&
    GEMINI.test(String([record.header, record.products])),
  read: (records, source) => readActivity(records.map(activityOf), source),
};

function activityOf(record: Loose): Activity {
  const subtitles = asRecords(record.subtitles);
  const files = [record.imageFile, ...asList(record.attachedFiles), ...subtitles.map(({ url }) => url)];
  return {
    title: String(record.title),
    time: isoTime(asText(record.time)),
    answerHtml: asRecords(record.safeHtmlItem)
      .map(({ html }) => asText(html) ?? '')
      .join(''),
    note: subtitles.map(({ name }) => asText(name) ?? '').join('\n'),
    chat: chatIdIn(JSON.stringify([record.titleUrl, record.details])),
    files: files.flatMap((file) => asText(file) ?? []),
  };
}

/** Records that link to one chat become that chat. Any other stands alone, since joining it would be a guess. */
export async function* readActivity(log: Activity[], source: Source): AsyncGenerator<Found> {
  const promptOf = promptFinder(log);
  const said = log
    .filter(({ title }) => promptOf(title) !== undefined || CANVAS.test(title))
    .reverse()
    .sort((a, b) => (a.time && b.time ? a.time.localeCompare(b.time) : 0));
  // To the second, which is all that the HTML form has, so that both forms give the same chats.
  const idOf = ({ time, title, answerHtml }: Activity): string =>
    hashOf(time?.slice(0, 19) ?? answerHtml, (promptOf(title) ?? title).replace(/\s+/g, ' '));

  for (const [sourceId, records] of Map.groupBy(said, (record) => record.chat ?? idOf(record))) {
    try {
      const messages: SourceMessage[] = [];
      for (const [id, record] of new Map(records.map((each) => [idOf(each), each]))) {
        const { title, time, files } = record;
        const prompt = promptOf(title);
        const answer = await markdownFrom(record.answerHtml);
        const pictures = [...answer.matchAll(LOCAL_IMAGE)].map(([, file]) => file ?? '');
        const uploads = files.filter((file) => !pictures.includes(file));
        if (prompt !== undefined)
          messages.push({ id, role: 'user', content: prompt, time, attachments: attached(uploads, source) });
        messages.push({
          id: `${id} reply`,
          role: 'assistant',
          content:
            prompt === undefined
              ? documentBlock(title.replace(CANVAS, ''), answer || (record.note ?? ''))
              : answer.replace(LOCAL_IMAGE, '').trim(),
          time,
          attachments: attached(pictures, source),
        });
      }
      yield toChat({ agent: 'gemini', sourceId, messages }, source);
    } catch (error) {
      yield { source: `${source.path} ("${records[0]?.title.slice(0, 60)}")`, reason: errorMessage(error) };
    }
  }
}

const LOCAL_IMAGE = /^!\[[^\]\n]*\]\(([^):\n]+)\)$/gm;

/** In a language that we do not know, a prompt starts as most of the answered records do. */
function promptFinder(log: Activity[]): (title: string) => string | undefined {
  const answered = log.filter(({ title, answerHtml }) => answerHtml && !NOT_A_PROMPT.test(title));
  const isKnown = answered.some(({ title }) => PROMPTED.test(title));
  const byPrefix = Map.groupBy(answered, ({ title }) => ANY_PREFIX.exec(title)?.[0] ?? '');
  const [[commonest = ''] = []] = [...byPrefix].sort(([, a], [, b]) => b.length - a.length);
  const answeredTitles = new Set(answered.map(({ title }) => title));
  return (title) => {
    const prefix = PROMPTED.exec(title)?.[0] ?? (!isKnown && title.startsWith(commonest) ? commonest : '');
    return prefix || answeredTitles.has(title) ? title.slice(prefix.length).trim() : undefined;
  };
}

function attached(paths: string[], source: Source): SourceAttachment[] {
  return [...new Set(paths)]
    .filter((path) => !/^\w+:/.test(path))
    .map((path) => {
      const decoded = unescapeUrl(path);
      const file = fileBeside(source, path) ?? fileBeside(source, decoded);
      return { ...namedFile(posix.basename(decoded)), ...(file && { load: loaderOf(file) }) };
    });
}
