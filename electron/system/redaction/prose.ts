// Secrets that people name in words: in a sentence, under a label or in a table.
import { couldBeSecret, isScrambled, type Range } from './values';

const PASSWORD = [
  'pass(?:word|wd|phrase|code)|pwd?|mot de passe|mdp|contrase[ñn]a|contrasenya|senha|palavra-passe|salasana',
  'has[łl]o|heslo|jelszó|parol[aă]|şifre(?:si|m)?|kata sandi|mật khẩu|lozinka|пароль|парола|κωδικός(?: πρόσβασης)?',
  'ה?סיסמה|كلمة (?:المرور|السر)|رمز عبور|पासवर्ड',
].join('|');
/** These languages join words, as in "Routerpasswort", or put no space between them. */
const JOINED_PASSWORD =
  'passwort|kennwort|wachtwoord|l[öo]senord|adgangskode|passord|密[码碼]|口令|パスワード|暗証番号|비밀번호|รหัสผ่าน';
const OTHER_KEY =
  'token|secret|api-schlüssel|clé (?:d.)?api|(?:clave|chave) (?:de |da )?api|api[ -]ключ|ключ api|токен';
const KEY = `(?:api|access|secret|licen[cs]e|auth|encryption|recovery|my(?: \\w{1,20})?)[ -]key|${OTHER_KEY}`;
const NAME = new RegExp(
  String.raw`(?:(?<![\p{sc=Latin}\d]_?)(?:(?<password>${PASSWORD})|(?<pin>pin(?: code| number)?)|${KEY})|(?<password>${JOINED_PASSWORD})|密钥|api ?キー)(?!_?[\p{sc=Latin}\d])`,
  'giu',
);

/** The names alone, which are far quicker to look for. */
const ANY_NAME = new RegExp(
  `(?<![a-z])(?:${PASSWORD}|pin|${OTHER_KEY})|[ -]key|${JOINED_PASSWORD}|密钥|キー`,
  'i',
);

const IS = "(?:['’]s| (?:is|was|will be)(?: now| still| just| set to)?| (?:changed |reset )?to)(?=[ :])";
const IS_ELSEWHERE =
  ' (?:ist|lautet|war|est|es|era|é|è|är|er|on|jest|je|adalah|là|это|هي|היא)(?=[ :])| ?(?:就?是|为|為|は|는|은|คือ)';
const MARKS = '(?:</(?:b|strong)>|[*_\\x60]{0,3})';
/** A value may stand alone on the line below its label, perhaps in a code block. */
const BELOW = String.raw` {0,2}(?:\r?\n){1,2}(?:\x60{3}\w{0,9}\r?\n)?(?=\S{1,256} {0,2}$)`;
const LINK = String.raw`${MARKS}(?:(?:${IS}|${IS_ELSEWHERE})?\s?(?<colon>[:：])${MARKS}(?<below>${BELOW})??|(?<is>${IS})|${IS_ELSEWHERE}| [-–—=→] )`;
/** As in "the password for my bank is". */
const WHOSE = String.raw`(?: \([^()\n]{1,40}\)|, [^,\n]{1,30},| (?:(?:that )?(?:I|we)|for|of|to|on|at|für|voor|pour|du|del?|d[ao]|para|per|для|от)(?: [^\s:]{1,40}(?<![.!?])){1,4}?)`;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}，。、；！？（）`;
const QUOTES = '"“”„«»「」\'‘’\\x60';
/** A quote that a space or a comma follows is the end of a string in code. */
const VALUE = String.raw`[ \t\u00a0]{0,8}(?:\*{1,2}|__)?(?:[${QUOTES}](?![\s,;)+])(?<quoted>[^\n${QUOTES}]{1,256})(?<!\s)[${QUOTES}]|(?<bare>[^\s${QUOTES}${UNSPACED}]{1,256}))`;

const AFTER_NAME = [LINK, WHOSE + LINK, `${MARKS}(?: от \\S{1,40} | |(?=\\w))`].map(
  (link) => new RegExp(link + VALUE, 'dimuy'),
);
/** As in "use hunter2 as the password". */
const BEFORE_NAME = new RegExp(
  `(?<=[\\s(]|^)(?!\\s)${VALUE} (?:is|as) (?:my|our|the)(?: \\w{1,20})? (?=$)`,
  'diu',
);
/** Letters mixed with digits, or with capitals more often than in a name from code. */
const RANDOM_RUN =
  /[A-Za-z]\d+[A-Za-z]|[A-Za-z]{3}\d{4}|\d{4}[A-Za-z]{3}|(?:[A-Z][a-z]{1,2}){5}|[A-Za-z+/=]{32}/;
const TRAILING = /(?:[.,;:)…|]|\*\*|__|\\n)+$/;

interface Value {
  text: string;
  range: Range;
  isQuoted: boolean;
}

export function* proseSecrets(text: string): Generator<Range> {
  if (!ANY_NAME.test(text)) return;
  let hasName = false;
  for (const name of text.matchAll(NAME)) {
    hasName = true;
    for (const shape of AFTER_NAME) {
      shape.lastIndex = name.index + name[0].length;
      const match = shape.exec(text);
      const value = match && valueIn(match);
      if (value && isSecret(value, name, takesPlainWords(text, name, match, value))) yield value.range;
    }
    const from = Math.max(0, name.index - 100);
    const lead = text.slice(from, name.index);
    const match = / (?:is|as) (?:my|our|the)(?: \w+)? $/.test(lead) && BEFORE_NAME.exec(lead);
    const value = match && valueIn(match, from);
    if (value && isSecret({ ...value, isQuoted: false }, name, false)) yield value.range;
  }
  if (hasName) for (const divider of '|\t,;') if (text.includes(divider)) yield* tableSecrets(text, divider);
}

function valueIn({ indices, groups = {} }: RegExpExecArray, offset = 0): Value {
  const text = groups.quoted ?? groups.bare?.replace(TRAILING, '') ?? '';
  const start = offset + ((indices?.groups?.quoted ?? indices?.groups?.bare)?.[0] ?? 0);
  return { text, range: [start, start + text.length], isQuoted: groups.quoted !== undefined };
}

/**
 * Whether a value that could be a word is meant as the password. It has to be quoted or end its clause, in
 * a sentence such as "my password is swordfish" or under a label that is not a field in code.
 */
function takesPlainWords(text: string, name: RegExpExecArray, match: RegExpExecArray, value: Value): boolean {
  const { colon, is, below } = match.groups ?? {};
  const before = text.slice(Math.max(0, name.index - 40), name.index);
  const after = text.slice(value.range[1], value.range[1] + 8);
  if (value.isQuoted) return Boolean(colon || /\s\S+\s/.test(match[0]));
  if (is)
    return (
      (is.trim() !== 'to' || /\b(?:changed|set|reset) (?:\S+ ){1,2}$/i.test(before)) &&
      /\b(?:my|our|the|his|her) (?:\S+ ){0,2}$/i.test(before) &&
      /^\**(?:[.,;!…)](?:\s|$)|\s*$|\s*\n| (?:and|but|so) )/.test(after)
    );
  const isField = name[0] === 'password' && /^[a-z]+[A-Z]/.test(value.text);
  // In a title, what was the next line follows after a space.
  return Boolean(colon && !below && !isField && /^\**\.?[ \t]*(?:[\r\n…]|$| [A-Z]| - | \*)/.test(after));
}

function isSecret(
  { text, isQuoted }: Omit<Value, 'range'>,
  name: RegExpExecArray,
  mayBeWords: boolean,
): boolean {
  if (name.groups?.pin) return /^\d{4,8}$/.test(text);
  if (!couldBeSecret(text)) return false;
  if (!name.groups?.password) return /^[\w+/=.:-]{12,}$/.test(text) && RANDOM_RUN.test(text);
  if (text.length >= 4 && isScrambled(text) && !text.includes(' ')) return true;
  // In code, a name such as `password_hash` holds a password and is none.
  const isWords = isQuoted ? /^[^_]{4,}$/.test(text) : /^[\p{L}-]{6,}[!…]?$/u.test(text);
  return mayBeWords && isWords && name[0].length > 3;
}

/** A cell that is a secret's name gives away the cell beside it, or as a heading, those below it. */
function* tableSecrets(text: string, divider: string): Generator<Range> {
  let headings: (RegExpExecArray | undefined)[] = [];
  const isDrawn = '|\t'.includes(divider);
  let lineStart = 0;
  // A title that was made from a table has all its rows on one line.
  const lines = (/\| \| ?:?--/.test(text) ? text.replaceAll('| |', '|\n|') : text).split('\n');
  for (const [number, line] of lines.entries()) {
    const cells = line.includes(divider) ? cellsIn(line, divider, lineStart) : [];
    lineStart += line.length + 1;
    if (RULE.test(line)) continue;
    const names = cells.map(nameIn);
    const isRuled = RULE.test(lines[number + 1] ?? '');
    const isRow = divider === '|' ? cells.length > 0 : cells.length === headings.length;
    const isFirst = isRuled || !isRow || !headings.some(Boolean);
    // Commas also part words in prose and code, but there a space follows them.
    const isHeading = isFirst && (divider === '|' ? isRuled : !names[0] && !line.includes(`${divider} `));
    if (isFirst) headings = names.map((name) => (isHeading ? name : undefined));
    for (const [column, cell] of cells.entries()) {
      const [above, beside] = [isFirst ? undefined : headings[column], names[column - 1]];
      if (above && isSecret(cell, above, true)) yield cell.range;
      else if (beside && isDrawn && isSecret(cell, beside, !isHeading)) yield cell.range;
    }
  }
}

const RULE = /^(?=.*\|)[\s|:+]*-{2}[\s|:+-]*$/;
const CELL = /^(?<lead>[\s*"'`]{0,200})(?<text>.*[^\s*"'`])/;

function cellsIn(line: string, divider: string, start: number): Value[] {
  let next = start;
  return line.split(divider).map((cell) => {
    const { lead = '', text = '' } = CELL.exec(cell.slice(0, 500))?.groups ?? {};
    const at = next + lead.length;
    next += cell.length + 1;
    return { text, range: [at, at + text.length], isQuoted: false };
  });
}

/** The name that a short cell ends in, as in "Admin password:". */
function nameIn({ text }: Value): RegExpExecArray | undefined {
  const label = text.replace(/[:：]$/, '').replaceAll('_', ' ');
  if (label.length > 40 || label.split(' ').length > 4) return undefined;
  return [...label.matchAll(NAME)].find((name) => name.index + name[0].length === label.length);
}
