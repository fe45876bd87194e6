import { memo, type ReactElement } from 'react';
import type { ShownMessage } from '#shared/chat/view';
import { Markdown } from '../markdown/Markdown';
import { Folded } from './Folded';
import { MessageFiles } from './MessageFiles';

interface MessageBodyProps {
  chat: string;
  message: ShownMessage;
  isStreaming: boolean;
}

export const MessageBody = memo(function MessageBody({
  chat,
  message,
  isStreaming,
}: MessageBodyProps): ReactElement {
  const { role, content, reasoning, tool_calls, name, sources } = message;
  const files = <MessageFiles chat={chat} message={message} />;
  if (role === 'user') {
    return (
      <>
        {files}
        {content && (
          <p
            dir="auto"
            className="max-w-[85%] rounded-2xl bg-prompt px-3.5 py-2 wrap-anywhere whitespace-pre-wrap"
          >
            {content}
          </p>
        )}
      </>
    );
  }
  if (role !== 'assistant') {
    return (
      <Folded label={role === 'system' ? 'Instructions' : `Result of ${name ?? 'a tool'}`}>
        <Verbatim text={content} />
      </Folded>
    );
  }
  return (
    <>
      {reasoning && (
        <Folded label={isStreaming && !content ? 'Thinking…' : 'Reasoning'}>
          <Markdown text={reasoning} isStreaming={isStreaming} />
        </Folded>
      )}
      {content && <Markdown text={content} isStreaming={isStreaming} />}
      {isStreaming && !content && !reasoning && (
        <span
          role="status"
          aria-label="Waiting for the model"
          className="my-2 size-2.5 animate-pulse rounded-full bg-accent"
        />
      )}
      {tool_calls?.map((call) => (
        <Folded key={call.id} label={`Called ${call.name}`}>
          <Verbatim text={call.arguments} />
        </Folded>
      ))}
      {files}
      {sources && (
        <Folded label="Sources">
          <ol className="markdown">
            {sources.map(({ url, title }) => (
              <li key={url}>
                <a href={url} title={url} target="_blank" rel="noreferrer">
                  {title ?? url}
                </a>
              </li>
            ))}
          </ol>
        </Folded>
      )}
    </>
  );
});

function Verbatim({ text }: { text: string }): ReactElement {
  return <pre className="font-mono text-xs wrap-anywhere whitespace-pre-wrap">{text}</pre>;
}
