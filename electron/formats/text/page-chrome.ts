// What comes along when a chat is selected on its web page and copied.
import { dropRightWhile, dropWhile } from 'es-toolkit';
import { fenced } from '../reading/parts';
import type { Line } from './fences';

const PAGE_TOP =
  /^(Skip to content|Conversation with Gemini|Chat history|Passer au contenu|Zum Inhalt springen|(Ir|Saltar) al contenido|Pular para o conteúdo|Перейти к содержимому|跳至内容|콘텐츠로 건너뛰기|コンテンツへスキップ)$/i;
const FOOTER =
  /^(O )?(ChatGPT|Claude|Gemini).{0,20}(can make mistakes|may display inaccurate|peut (faire|commettre) des erreurs|kann Fehler machen|puede cometer errores|pode cometer erros|может допускать ошибки|可能会犯错|실수를 할 수|回答は必ずしも)/i;
const THOUGHT =
  /^((Thought|Reasoned|Worked) (for|about .{1,80} for) (\d|a (few|couple|second)).{0,20}|(A réfléchi|Réflexion|Nachgedacht|Pensó|Pensado|Pensou|Думал|已思考|思考時間).{0,20}\d.{0,12}|.{0,12}\d.{0,12}(nachgedacht|동안 생각함))$/i;
const BUTTON =
  /^(ChatGPT|Show (more|less|thinking)|Retry|Edit|Copy|Share|Sources|(No file chosen)+|4o( mini)?|o[134](-\w+)?)$/;
const CLOCK = /^\d{1,2}:\d\d(\s?[AP]M)?$/;
const COPY_CODE =
  /^([a-z][\w+#-]{0,15}?)?(Copy ?code|Copy(Edit)?|Copier le code|Code kopieren|Copiar código|Копировать код|复制代码|코드 복사|コードをコピーする)$/;
const GLUED_LABEL = /\d{1,2}:\d\d(?:\s?[AP]M)?(?=Claude responded: )/;

export const isPageTop = ({ text }: Line): boolean => PAGE_TOP.test(text.trim());

/** Puts labels on lines of their own where a copy has lost its line breaks, or has a preview beside them. */
export function withLabelsApart(page: string): string {
  if (/^Gemini said\s*$/im.test(page)) return page.replace(/^You said (?=\S)/gm, 'You said: ');
  if (!GLUED_LABEL.test(page)) return page;
  return page
    .replace(new RegExp(GLUED_LABEL, 'g'), '\n')
    .replace(/(?<=\S)(?=You said: )/g, '\n')
    .replace(/^(You said: |Claude responded: )(.*)/gm, (_line, label: string, rest: string) => {
      const length = previewLength(rest);
      return `${label}${rest.slice(0, length)}\n${rest.slice(length)}`;
    });
}

/** Where a text starts over. */
function previewLength(text: string): number {
  for (let length = Math.min(300, text.length - 1); length > 1; length--)
    if (text.startsWith(text.slice(0, length).replace(/…$/, ''), length)) return length;
  return text.length;
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/** One turn as it was said. `beside` stood on its label's line, where Claude and Gemini put a preview. */
export function withoutChrome(turn: Line[], beside: string, role: string, agent: string): Line[] {
  const isChrome = ({ text, isCode }: Line): boolean =>
    !isCode &&
    (!text.trim() ||
      (agent === 'claude' && CLOCK.test(text.trim())) ||
      THOUGHT.test(text.trim()) ||
      BUTTON.test(text.trim()));
  let lines = turn;
  const footer = lines.findLastIndex(({ text, isCode }) => !isCode && FOOTER.test(text.trim()));
  if (footer > 0 && lines.length - footer < 12) lines = lines.slice(0, footer);

  const start = lettersOf(
    lines
      .map(({ text }) => text.slice(0, 400))
      .slice(0, 60)
      .join(''),
  );
  if (role === 'assistant' && agent === 'claude') lines = withoutCaptions(lines);
  const isPreview = agent !== 'chatgpt' && start !== '' && start.includes(lettersOf(beside).slice(0, 40));
  if (beside && !isPreview) lines = [{ text: beside, isCode: false }, ...lines];

  // A message that looks like a button, such as "Retry", is still a message.
  const first = lines.findIndex(({ text }) => text.trim());
  if (role === 'user')
    return [...lines.slice(0, first + 1), ...dropRightWhile(lines.slice(first + 1), isChrome)];
  const said = dropRightWhile(dropWhile(lines, isChrome), isChrome);
  return said.length > 0
    ? withFences(said)
    : lines.filter(({ text }) => !/^ChatGPT$/.test(text) && !THOUGHT.test(text));
}

/** Claude's captions for its thinking come twice in a row. */
function withoutCaptions(lines: Line[]): Line[] {
  return lines.filter(
    ({ text, isCode }, at) =>
      isCode || !isProse(text) || (text !== lines[at - 1]?.text && text !== lines[at + 1]?.text),
  );
}

function isProse(text: string): boolean {
  return (
    /^(\p{Lu}\p{Ll}|[AI] |I['’]|\p{Lo}|\p{Extended_Pictographic}|\d+\. \p{Lu})/u.test(text) &&
    !/[={}]|;$/.test(text) &&
    /\s|[:：。]$/.test(text)
  );
}

/** A page shows a language and a button where code starts. Nothing shows where it ends, so prose does. */
function withFences(lines: Line[]): Line[] {
  const result: Line[] = [];
  const isButton = (at: number): boolean =>
    !lines[at]?.isCode && COPY_CODE.test(lines[at]?.text.trim() ?? '');
  const isLanguage = (at: number): boolean => /^[a-z][\w+#-]{0,15}$/.test(lines[at]?.text.trim() ?? '');
  const isStart = (at: number): boolean =>
    (isLanguage(at) && isButton(at + 1)) || (isButton(at) && lines[at]?.text.trim() !== 'Copy');
  for (let at = 0; at < lines.length; ) {
    if (!isStart(at)) {
      result.push(...lines.slice(at, ++at));
      continue;
    }
    const language =
      isLanguage(at) && !isButton(at) ? lines[at++]?.text : COPY_CODE.exec(lines[at]?.text.trim() ?? '')?.[1];
    at += lines[at + 1]?.text === 'Edit' ? 2 : 1;
    const code: string[] = [];
    while (at < lines.length && !isStart(at) && (code.length === 0 || !isProse(lines[at]?.text ?? '')))
      code.push(lines[at++]?.text ?? '');
    result.push({ text: `${fenced(code.join('\n').trimEnd(), language)}\n`, isCode: true });
  }
  return result;
}
