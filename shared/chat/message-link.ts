/** The address of a source that is a message in the library. */
export function messageLink(chat: string, message?: string | null): string {
  return `chat:${chat}${message ? `?${new URLSearchParams({ message })}` : ''}`;
}

export function linkedMessage(url: string): { chat: string; message?: string } | undefined {
  const [, chat, query] = /^chat:([0-9a-f]{16})(\?.*)?$/.exec(url) ?? [];
  return chat ? { chat, message: new URLSearchParams(query).get('message') ?? undefined } : undefined;
}
