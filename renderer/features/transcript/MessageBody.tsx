import { memo, type ReactElement } from 'react';
import type { ShownMessage } from '#shared/chat-view';
import { Folded } from '../../ui/Folded';
import { LongText } from '../markdown/LongText';
import { Markdown } from '../markdown/Markdown';
import { Sources } from '../tools/Sources';
import { MessageFiles } from './MessageFiles';
import { callPart, type Match } from './matches';

interface MessageBodyProps {
  chat: string;
  message: ShownMessage;
  isStreaming: boolean;
  match?: Match;
}

export const MessageBody = memo(function MessageBody({
  chat,
  message,
  isStreaming,
  match,
}: MessageBodyProps): ReactElement {
  const { role, content, reasoning, tool_calls, name, sources } = message;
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
  return (
    <>
      {reasoning && (
        <Folded label={isStreaming && !content ? 'Thinking…' : 'Reasoning'} part="reasoning" match={match}>
          <Markdown text={reasoning} isStreaming={isStreaming && !content} />
        </Folded>
      )}
      {content && (
        <div data-part="content">
          <Markdown text={content} isStreaming={isStreaming} />
        </div>
      )}
      {tool_calls?.map((call, position) => (
        <Folded
          key={call.id}
          label={`${isStreaming ? 'Calling' : 'Called'} ${call.name}`}
          part={callPart(position)}
          match={match}
        >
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
