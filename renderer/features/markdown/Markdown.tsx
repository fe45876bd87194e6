import { sumBy } from 'es-toolkit';
import { memo, type ReactElement, useMemo } from 'react';
import { type Block, blocksOf, sectionsOf } from './blocks';
import { CodeBlock, Unfinished } from './CodeBlock';
import { LongText } from './LongText';
import { Prose } from './Prose';
import { heightOf } from './pieces';
import { WhenNear } from './WhenNear';

type DrawnBlockProps = Block & { definitions: string; isLive: boolean };

const DrawnBlock = memo(function DrawnBlock(block: DrawnBlockProps): ReactElement {
  const { text, from, definitions, isLive } = block;
  const isCode = block.kind === 'code';
  return (
    <div
      dir={isCode ? 'ltr' : directionOf(text)}
      data-from={from}
      className={isCode && block.isNested ? 'markdown-block ps-6' : 'markdown-block'}
    >
      <Unfinished value={isLive && !(isCode && block.isClosed)}>
        {isCode && <CodeBlock code={text} language={block.language} from={from} />}
        {block.kind === 'plain' && <LongText text={text} from={from} isGrowing={isLive} />}
        {block.kind === 'prose' && <Prose text={definitions ? `${definitions}\n\n${text}` : text} />}
      </Unfinished>
    </div>
  );
});

/** A block is parsed when it changes or first comes into view, so the end of a stream costs nothing. */
export function Markdown({
  text,
  from = 0,
  isStreaming = false,
}: {
  text: string;
  /** Where it starts, if it is a part of a message's text. */
  from?: number;
  isStreaming?: boolean;
}): ReactElement {
  const { blocks, definitions } = useMemo(() => blocksOf(text), [text]);
  const sections = useMemo(() => sectionsOf(blocks), [blocks]);
  const live = isStreaming ? blocks.at(-1) : undefined;
  return (
    <div className="markdown">
      {sections.map((section, position) => (
        <WhenNear
          key={section[0]?.from}
          from={from + (section[0]?.from ?? 0)}
          height={() => sumBy(section, (block) => heightOf(block.text))}
          isEager={position === 0 || section.at(-1) === live}
        >
          {() =>
            section.map((block) => (
              <DrawnBlock
                key={block.from}
                {...block}
                from={from + block.from}
                definitions={definitions && block.text.includes(']') ? definitions : ''}
                isLive={block === live}
              />
            ))
          }
        </WhenNear>
      ))}
    </div>
  );
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
/** Less than half, because such text is full of Latin names, code and addresses. */
const SHARE = 0.3;

/** The browser's `auto` goes by the first letter alone, which in a technical answer is often a Latin one. */
export function directionOf(text: string): 'rtl' | 'ltr' {
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  const rightToLeft = count(RIGHT_TO_LEFT);
  return rightToLeft > 0 && rightToLeft >= SHARE * count(/\p{L}/gu) ? 'rtl' : 'ltr';
}
