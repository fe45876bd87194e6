// The secrets that secretlint misses, or marks too widely. Every pattern here must run in linear time.
import { commandSecrets } from './commands';
import { proseSecrets } from './prose';
import { EXPRESSION, isStandIn, PLACEHOLDER, type Range } from './values';

export type { Range };

/** The whole match is the secret, unless a group named `secret` narrows it. */
const SHAPES = [
  /:\/\/[^\s:/@]{0,256}:(?<secret>[^\s/]{1,256})@(?=[\w[])/dg,
  // Pasted keys are often cut short, so the body is taken with or without its closing line.
  /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z0-9 ]{1,40}-----|(?:\s|\\[rn]|[\w+/=]{16,}|[\w+/=]+(?=\r?$)){0,2000})/dgm,
];
/** The same, for those that are at least `SHORTEST_TOKEN` long. */
const TOKENS = [
  // OpenAI, Anthropic, OpenRouter, DeepSeek, xAI and the like. Class names such as sk-fading-circle are shorter.
  /(?<![A-Za-z0-9])(?:sk-(?:ant|or|proj|svcacct|admin)-[\w-]{16,}|(?:sk|xai|pplx|tvly)-(?:[a-z]{2,8}-)?\w{20}[\w-]*)/dg,
  /(?<![A-Za-z0-9])(?:AIza[\w-]{30,}|AQ\.[\w-]{24}[\w.-]*[\w-]|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b)/dg,
  /(?<![A-Za-z0-9])(?:(?:gh[pousr]|npm|hf|whsec|[sr]k_live|[sr]k_test)_[A-Za-z0-9]{20,}|github_pat_\w{20,}|pypi-Ag[\w-]{40,}|AGE-SECRET-KEY-1\w{20,})/dg,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,

  /\b(?:Bearer|Authorization["']?: ?["']?(?:Basic|Token)) (?<secret>[\w.~+/=-]{16,})/dgi,
];

/** A name, and the sign that gives it a value: `NAME=`, `name: `, `"name": `, `**name**: `, `--name=`. */
const ASSIGNMENT =
  /(?<![\w-])(?<name>[\w-]{2,80})["'`*\]]{0,2}(?<sign>[ \t]{0,8}(?::=|=>|[=:])[ \t]{0,8})(?![=:])/g;
const VALUE =
  /"(?<double>(?:[^"\\\n]|\\.){0,4096})"|'(?<single>[^'\n]{0,4096})'|["'`]?(?<bare>[^\s"'`]+(?:["'`]\w[^\s"'`]*){0,8})/dy;

/** Tested against the name in lower case, with underscores between its words. */
const SECRET_NAME =
  /(?:secret|token|password|passwd|passphrase|(?:api|access|account|auth|private|secret|signing|encryption|master|license)_?key|key_base|(?:^|_)pass|_pwd|credentials?)(?:_\d+|_prod|_dev|_test)?$/;
/** These words name a secret only in an environment variable; in code, `cache_key` is none. */
const SECRET_VARIABLE =
  /_(?:KEY|PAT|SALT|AUTH|DSN)(?:_\d+)?$|(?:^|_)(?:SECRET|PASSWORD|API_KEY)_(?![A-Z_]*(?:FILE|PATH|NAME|URL|LENGTH|ID)$)/;

/** Every name of either kind has one of these. */
const PART_OF_NAME = /secret|token|pass|key|pwd|credential|_(?:pat|salt|auth|dsn)/i;

const SHORTEST_TOKEN = 16;
const IS_IN_TOKEN = Uint8Array.from(
  { length: 128 },
  (_, code) => +/[\w.~+/=-]/.test(String.fromCharCode(code)),
);

/** Whether a token could be in a text. It looks from the far end of each stretch, so it skips most of prose. */
export function hasLongRun(text: string): boolean {
  for (let start = 0; start + SHORTEST_TOKEN <= text.length; ) {
    let at = start + SHORTEST_TOKEN - 1;
    while (at >= start && IS_IN_TOKEN[text.charCodeAt(at)]) at--;
    if (at < start) return true;
    start = at + 1;
  }
  return false;
}

export function* patternRanges(text: string): Generator<Range> {
  for (const shape of hasLongRun(text) ? [...SHAPES, ...TOKENS] : SHAPES) {
    for (const { indices, groups } of text.matchAll(shape)) {
      const range = indices?.groups?.secret ?? indices?.[0];
      if (range && !PLACEHOLDER.test(groups?.secret ?? '')) yield range;
    }
  }
  if (PART_OF_NAME.test(text)) yield* assignedSecrets(text);
  yield* commandSecrets(text);
  yield* proseSecrets(text);
}

function* assignedSecrets(text: string): Generator<Range> {
  let readUpTo = 0;
  for (const { 0: assignment, index, groups: { name = '', sign = '' } = {} } of text.matchAll(ASSIGNMENT)) {
    const isVariable = name === name.toUpperCase();
    const words = name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase();
    if (index < readUpTo || !(SECRET_NAME.test(words) || (isVariable && SECRET_VARIABLE.test(name))))
      continue;

    VALUE.lastIndex = index + assignment.length;
    const { double, single, bare } = VALUE.exec(text)?.indices?.groups ?? {};
    const range = double ?? single ?? bare;
    if (!range) continue;
    const value = text.slice(...range);
    const startsLine = index === 0 || text[index - 1] === '\n';
    const endsLine = /^["']?(?:[\r\n]|$)/.test(text.slice(range[1], range[1] + 2));
    const isSetting =
      sign === '='
        ? isVariable || (startsLine && !/[,)]$/.test(value))
        : isVariable && endsLine && SECRET_NAME.test(words) && !EXPRESSION.test(value);
    // In an environment file, even `password` is the password.
    const standsIn = sign === '=' ? PLACEHOLDER.test(value) : isStandIn(value);
    const isSecret = value && !standsIn && (isSetting || looksSecret(value, words, !bare));
    if (isSecret) yield range;
    // Searching a long value again from each name inside it would be quadratic.
    if (isSecret || value.length > 256) readUpTo = range[1];
  }
}

/** Outside a setting the same names turn up in code and prose, so the value has to look the part. */
function looksSecret(value: string, name: string, isQuoted: boolean): boolean {
  const isPassword = /pass(?:word|wd|phrase)/.test(name);
  if (value.length < (isPassword ? 4 : 8) || isStandIn(value)) return false;
  // After `"Password: "`, what seems quoted is the code up to the next string.
  if (isQuoted) return isPassword ? !/^[\s,)]/.test(value) : !value.includes(' ');
  if (EXPRESSION.test(value)) return false;
  return /\d/.test(value) || (isPassword && /\w[!@#$%^&*]\w/.test(value)) || /^[A-Za-z+/=]{32,}$/.test(value);
}
