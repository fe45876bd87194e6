// Whether what stands where a secret would is one, or only speaks of one.

/** From the first character to just past the last. */
export type Range = [start: number, end: number];

/** Stands in for a secret, or says where one is kept. */
export const PLACEHOLDER =
  /^(?:\$(?:[{(]|[A-Z_]+[,;)]?$)|<[\w -]*>?$|\{\{|\{\w+\}$|%\w+%|\[redacted|your[_-]|(?:process\.env|import\.meta|os\.(?:environ|getenv))|(?:x{3,}|[*.…]+|string|true|false|null|none|undefined)[,;]?$)/i;
/** A call, an index, a member or a type: code that fetches a secret, and does not hold it. */
export const EXPRESSION = /^[[({]|^[A-Za-z_][\w.]*[([<]|^[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*){1,20}[,;)!]*$/;

/** What examples and templates put in a password's place: `new_password`, `[password]`, `%s`, `$1`. */
const STAND_IN = new RegExp(
  [
    '^(?:(?:my|your|the|an?|new|old|some|db|user|app|admin|root|very|strong|secure|example|test|wrong|hashed|plain|enter|api|access)[ _-]?){0,4}(?:pass(?:word|wd|phrase)?|pwd?|(?:secret[_-]?)?key|token)(?:[ _-]?(?:here|hash))?$',
    '^(?:<.*>|\\[.*\\]|\\{.*\\}|\\$(?:\\d|[a-z_:]+)|%s|%\\(\\w+\\)s|\\?|[•●*_-]+)$',
  ].join('|'),
  'i',
);

/** What is said about a password, or about its field, in the place where the password could stand. */
const DESCRIPTION = new RegExp(
  `(?:^|-)(?:[a-z]{2,}(?:ed|ing|[ai]ble|ive|ous|ly|ful|less|ary|ory|ional|tion)|${[
    'correct incorrect invalid valid strong stronger weak weaker secure insecure unsafe secret private public',
    'unknown forgotten hidden stolen broken chosen written simple complex unique random common identical enough',
    'longer shorter better plaintext cleartext default numeric alphanumeric lowercase uppercase critical',
    'essential crucial obsolete specific useless elsewhere somewhere nowhere below above anymore instead',
    'different important present absent current sufficient insufficient inconsistent compliant permanent',
    'option argument parameter prompt method bcrypt argon2 argon2id scrypt pbkdf2 base64 sha256 sha512 aes256 256 1password',
    'varchar number integer boolean object buffer bytes bit bits digit digits character characters chars',
  ]
    .join(' ')
    .replaceAll(' ', '|')})$`,
  'i',
);

export const isStandIn = (value: string): boolean =>
  !value || PLACEHOLDER.test(value) || STAND_IN.test(value);

/** Not a path, an address, a piece of code, a size, a date, a version, or a word that describes. */
export function couldBeSecret(value: string): boolean {
  return !(
    isStandIn(value) ||
    (EXPRESSION.test(value) && !/^[A-Z][\w.]*\d\d$/.test(value)) ||
    DESCRIPTION.test(value) ||
    /^(?:[~.]{0,2}\/|-|\w+:\/\/|[A-Z]+(?:_[A-Z]+)+$|\d{1,3}[-–.]\d{1,3}$|\d{4}-\d\d-\d\d|v\d+\.\d|CVE-|\d{1,3}[a-z%+]{1,2}$)/.test(
      value,
    )
  );
}

/** Unlike any word: it has a digit, or a sign that words do not have. */
export const isScrambled = (value: string): boolean =>
  /\d|[\p{L}!][!@#$%^&*+]+\p{L}|\p{L}[@#$%^&]$/u.test(value) || /^[A-Za-z+/=]{32,}$/.test(value);
