import { memo, type ReactElement } from 'react';
import type { ShownMessage } from '#shared/chat-view';
import { Folded } from '../../ui/Folded';
import { Cited } from '../ask/Citations';
import { LongText } from '../markdown/LongText';
import { Markdown } from '../markdown/Markdown';
import { Sources } from '../tools/Sources';
import { FoldedRun, TextWithRuns } from '../work/Work';
import { MessageFiles } from './MessageFiles';
import { callPart, type Match } from './matches';

interface MessageBodyProps {
  chat: string;
  message: ShownMessage;
  isStreaming: boolean;
  match?: Match;
  /** The line that stands for its tool calls, and for those of the steps that follow. */
  run?: ReactElement;
  showsCalls?: boolean;
}

export const MessageBody = memo(function MessageBody({
  chat,
  message,
  isStreaming,
  match,
  run,
  showsCalls,
}: MessageBodyProps): ReactElement {
  const { role, content, reasoning, tool_calls, name, sources, citable, runs } = message;
  const files = <MessageFiles chat={chat} message={message} />;
  if (role === 'user') {
    return (
      <>
        {files}
        {content && (
          <div
            dir="auto"
            data-part="content"
            className="max-w-[85%] rounded-2xl bg-prompt px-3.5 py-2 wrap-anywhere whitespace-pre-wrap"
          >
            <LongText text={content} from={0} />
          </div>
        )}
        {runs?.map((each) => (
          <FoldedRun key={each.at} chat={chat} message={message.id} run={each} />
        ))}
      </>
    );
  }
  if (role !== 'assistant') {
    return (
      <>
        <Folded
          label={
            role === 'system'
              ? 'Instructions'
              : `${message.status ? 'No result from' : 'Result of'} ${name ?? 'a tool'}`
          }
          part="content"
          match={match}
        >
          <Verbatim text={content} />
        </Folded>
        {sources && <Sources sources={sources} />}
      </>
    );
  }
  const text = content && (
    <div data-part="content">
      {runs ? (
        <TextWithRuns chat={chat} message={message.id} content={content} runs={runs} />
      ) : (
        <Markdown text={content} isStreaming={isStreaming} />
      )}
    </div>
  );
  return (
    <>
      {reasoning && (
        <Folded label={isStreaming && !content ? 'Thinking…' : 'Reasoning'} part="reasoning" match={match}>
          <Markdown text={reasoning} isStreaming={isStreaming && !content} />
        </Folded>
      )}
      {text && citable ? (
        <Cited reply={message} citable={citable}>
          {text}
        </Cited>
      ) : (
        text
      )}
      {run}
      {showsCalls &&
        tool_calls?.map((call, position) => (
          <Folded key={call.id} label={`Called ${call.name}`} part={callPart(position)} match={match}>
            <Verbatim text={call.arguments} />
          </Folded>
        ))}
      {files}
      {sources && <Sources sources={sources} />}
    </>
  );
});

function Verbatim({ text }: { text: string }): ReactElement {
  return (
    <div className="font-mono text-xs wrap-anywhere whitespace-pre-wrap">
      <LongText text={text} from={0} />
    </div>
  );
}
