/** The address of a source that is a message in the library. */
export function messageLink(chat: string, message?: string | null): string {
  return `chat:${chat}${message ? `?${new URLSearchParams({ message })}` : ''}`;
}

/** The same, for other programs to open. */
export function messageAddress(chat: string, message: string): string {
  return messageLink(chat, message).replace('chat:', 'backscroll://chat/');
}

/** Anyone can write such an address, so one that asks for more than a chat and a message is refused. */
export function addressedMessage(address: string): ReturnType<typeof linkedMessage> {
  const [, path] = /^backscroll:\/\/chat\/(\w+(\?message=[^&#\s]+)?)$/i.exec(address) ?? [];
  return path ? linkedMessage(`chat:${path}`) : undefined;
}

export const isAddress = (text: string): boolean => /^backscroll:\/\//i.test(text);

export function linkedMessage(url: string): { chat: string; message?: string } | undefined {
  const [, chat, query] = /^chat:([0-9a-f]{16})(\?.*)?$/.exec(url) ?? [];
  return chat ? { chat, message: new URLSearchParams(query).get('message') ?? undefined } : undefined;
}
