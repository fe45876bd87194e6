// Teaches the Markdown tokenizer the four maths delimiters, so that code is never mistaken for a formula.
import type { Code, Construct, Effects, Extension, State, TokenizeContext } from 'micromark-util-types';
import { CLOSERS, displayOpener, isFormula, type Opener } from './delimiters';

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    inlineMaths: 'inlineMaths';
    displayMaths: 'displayMaths';
    mathsSource: 'mathsSource';
  }
}

/** Keeps the search for a closing delimiter short. */
const LONGEST_INLINE = 2000;

const isLineEnd = (code: Code): boolean => code !== null && code < -2;
/** The tokenizer's negative codes are all white space. */
const character = (code: Code): string => (code === null ? '' : code < 0 ? ' ' : String.fromCharCode(code));

function take(effects: Effects, code: Code): void {
  const type = isLineEnd(code) ? 'lineEnding' : 'mathsSource';
  effects.enter(type);
  effects.consume(code);
  effects.exit(type);
}

/** Is given the characters after an opener in turn, and says when they end in its unescaped closer. */
function closerWatch(opener: Opener): (next: string) => boolean {
  let last = '';
  return (next) => {
    const pair = last + next;
    const isEscaped = last === '\\';
    last = isEscaped ? '' : next;
    return opener === '$' ? next === '$' && !isEscaped : pair === CLOSERS[opener];
  };
}

function tokenizeInline(this: TokenizeContext, effects: Effects, ok: State, nok: State): State {
  const followsWord = /[\w$]/.test(character(this.previous));
  let opener: Opener;
  let closes: (next: string) => boolean;
  let seen = '';

  const start: State = (code) => {
    effects.enter('inlineMaths');
    take(effects, code);
    return (second) => open(character(code), second);
  };
  function open(first: string, code: Code): State | undefined {
    const pair = first + character(code);
    if (pair.length === 2 && pair in CLOSERS) opener = pair as Opener;
    else if (first === '$' && !followsWord) opener = '$';
    else return nok(code);
    closes = closerWatch(opener);
    if (opener === '$') return inside(code);
    take(effects, code);
    return inside;
  }
  const inside: State = (code) => {
    const isOver = code === null || seen.length > LONGEST_INLINE || (opener === '$' && isLineEnd(code));
    if (isOver || character(code) === '`' || (opener[0] === '\\' && seen.endsWith(` ${opener}`)))
      return nok(code);
    take(effects, code);
    seen += character(code);
    return closes(character(code)) ? after : inside;
  };
  const after: State = (code) => {
    if (!isFormula(opener, seen.slice(0, -opener.length), character(code))) return nok(code);
    effects.exit('inlineMaths');
    return ok(code);
  };
  return start;
}

/** Maths over several lines, where a line that starts with `-` or `=` is neither a list nor a heading. */
function tokenizeDisplay(this: TokenizeContext, effects: Effects, ok: State, nok: State): State {
  let closes: (next: string) => boolean;
  let first = '';

  const nextLine: Construct = {
    partial: true,
    tokenize: (lineEffects, belongs, isOutside) => (code) => {
      take(lineEffects, code);
      return (next) => (this.parser.lazy[this.now().line] ? isOutside(next) : belongs(next));
    },
  };
  const firstLine: State = (code) => {
    if (code !== null && !isLineEnd(code)) {
      first += character(code);
      if (first.length === 2 && !displayOpener(first)) return nok(code);
      take(effects, code);
      return firstLine;
    }
    const opener = displayOpener(first);
    if (!opener) return nok(code);
    if (this.interrupt) return ok(code);
    closes = closerWatch(opener);
    return inside(code);
  };
  const inside: State = (code) => {
    if (code === null) return end(code);
    const isClosed = closes(character(code));
    if (isLineEnd(code)) return effects.attempt(nextLine, inside, end)(code);
    take(effects, code);
    return isClosed ? end : inside;
  };
  const end: State = (code) => {
    if (code !== null && character(code) === ' ' && !isLineEnd(code)) {
      take(effects, code);
      return end;
    }
    effects.exit('displayMaths');
    if (code === null || isLineEnd(code)) return ok(code);
    effects.enter('paragraph');
    effects.enter('chunkText', { contentType: 'text' });
    return restOfLine(code);
  };
  const restOfLine: State = (code) => {
    if (code !== null && !isLineEnd(code)) {
      effects.consume(code);
      return restOfLine;
    }
    effects.exit('chunkText');
    effects.exit('paragraph');
    return ok(code);
  };
  return (code) => {
    effects.enter('displayMaths');
    return firstLine(code);
  };
}

const startingDelimiters = (construct: Construct): Record<number, Construct> => ({
  ['$'.charCodeAt(0)]: construct,
  ['\\'.charCodeAt(0)]: construct,
});

export const mathsSyntax: Extension = {
  text: startingDelimiters({ name: 'inlineMaths', tokenize: tokenizeInline }),
  flow: startingDelimiters({ name: 'displayMaths', tokenize: tokenizeDisplay, concrete: true }),
};
