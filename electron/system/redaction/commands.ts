// Passwords that are given to a command or an SQL statement. Their place shows what they are, whatever they spell.
import { isStandIn, type Range } from './values';

/** The rest of one command, over continued lines. Its bound keeps the search linear. */
const SAME_COMMAND = String.raw`(?:(?!&&|\| |; )(?:\\\r?\n|[^\n\x60])){0,600}?`;
const USER = String.raw`[^\s:"'%,/]{0,100}`;
const BARE = String.raw`[^\s"'\x60]{0,255}[^\s"'\x60;,.)\\]`;
const QUOTED = String.raw`"(?<secret>[^"\n]{1,256})"|'(?<secret>(?:[^'\n]|''){1,256})'`;
const WORD = `(?:${QUOTED}|(?!-)(?<secret>${BARE}))`;

/** `name:secret`, with quotes around both, around the secret, or nowhere. */
const afterUser = (sign: string): string =>
  String.raw`(?:"${USER}${sign}(?<secret>[^"\n]{1,256})"|'${USER}${sign}(?<secret>[^'\n]{1,256})'|${USER}${sign}${WORD})`;

/** Programs, and the option with which each takes a password. */
const OPTIONS: [programs: string, option: string][] = [
  // After a space comes the database's name, and digits with a colon are a container's ports.
  ['mysql[a-z]*|mariadb[a-z-]*|7z[az]?|(?:un)?rar', String.raw`-p(?![\d.]+:\d)${WORD}`],
  ['curl', `(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])${afterUser(':')}`],
  ['https?|xh', `(?:-a |--auth[ =])${afterUser(':')}`],
  ['smbclient|rpcclient', `(?:-U ?|--user[ =])${afterUser('%')}`],
  ['lftp', `-u ?${afterUser(',')}`],
  [
    '(?:docker|podman|registry|az|oc|cf) login|mongo(?:sh|dump|restore|import|export)?|cqlsh|cypher-shell',
    String.raw`-p (?![\d.]+:\d)${WORD}`,
  ],
  ['(?:redis|valkey)-cli', `-a ${WORD}`],
  ['ldap[a-z]+', `-w ?${WORD}`],
  ['sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool', `-P ?${WORD}`],
  ['keytool|jarsigner', `-[a-z]{0,4}(?:store|key)pass ${WORD}`],
  ['openssl', `(?:-k |-pass(?:in|out|word)? pass:)${WORD}`],
];

const WITH_OPTIONS = OPTIONS.map(
  ([programs, option]) =>
    new RegExp(String.raw`(?<![\w-])(?:${programs})(?:\.exe)?(?=\s)${SAME_COMMAND}\s${option}`, 'dg'),
);

const OTHERS = [
  ...[
    // In prose, "the --password option" is followed by more words.
    String.raw`(?<![\w-])--?(?:[a-z]{1,12}-)?(?<!no-|ask-|with-)[pP]ass(?:word|wd|phrase)? ${WORD}(?=$|[\r\n\x60]| [-\\]|(?<=['"]))`,
    // Any later -p is the port of the command that it runs.
    String.raw`\bsshpass(?: -v)? +-p ?${WORD}`,
    String.raw`\bhtpasswd(?: -[a-zA-Z]{1,5}){0,2} -[a-zA-Z]{0,4}b[a-zA-Z]{0,4}(?: [^\s-]\S{0,200}){1,2} ${WORD}`,
    String.raw`\b(?:sqlplus|expdp|impdp)(?: -\w)? \w{1,30}/(?<secret>[^\s@]{1,256})`,
    String.raw`\becho (?:-n )?${WORD} ?\| ?(?:sudo -S|[^\n|]{0,200}--password-stdin)`,
    String.raw`\becho ${afterUser(':')} ?\| ?(?:sudo )?chpasswd`,
    String.raw`;(?:[Pp]wd|PWD|Password)=(?<secret>[^\s;"'\x60]{1,256})`,
    String.raw`\bIDENTIFIED BY (?:${QUOTED}|(?![A-Z]+ )(?<secret>[\w#$]{4,128}))`,
    String.raw`(?<![\w-])--(?:[a-z]{1,12}-)?password=${WORD}`,
    String.raw`<password>(?<secret>[^<\n]{1,256})</password>`,
    String.raw`\bPASSWORD ?\(?(?:${QUOTED})(?=[\s;,)"\x60]|$)(?<!\s['"])`,
  ].map((source) => new RegExp(source, 'dg')),
  new RegExp(
    String.raw`\b(?:(?:with|login|encrypted|set|(?:user|role) \S{1,64})\s{1,8}password(?: for \S{1,100})?(?: ?= ?| )|(?:user \S{1,100}|['"\x60]|^\s{0,8})\s{0,8}identified(?: with \w{1,40})? by\s{1,8})[NE]?(?:${QUOTED})`,
    'dgim',
  ),
];

export function* commandSecrets(text: string): Generator<Range> {
  // Most text has neither an option nor any of these words, and one look is far quicker than twenty.
  const shapes = [
    ...(/\s-[-a-z]/i.test(text) ? WITH_OPTIONS : []),
    ...(/pass|pwd|identified|sqlplus|pdp|sudo/i.test(text) ? OTHERS : []),
  ];
  for (const shape of shapes) {
    for (const { indices, groups: { secret = '' } = {} } of text.matchAll(shape)) {
      const range = indices?.groups?.secret;
      // Code that builds a statement closes its string where the password goes.
      if (range && !isStandIn(secret) && !/^["']?\s*[+.,]\s/.test(secret)) yield range;
    }
  }
}
