// The layout is prompt_toolkit's: a `#` line with the time, then the prompt with `+` before each line.

export interface PromptEntry {
  text: string;
  /** Anything that `Date` can parse. */
  time?: string;
  /** The chat in which it was typed. */
  chat?: string;
}

/** Oldest first. A line with neither mark, as someone might add by hand, is a prompt of its own. */
export function parsePrompts(file: string): PromptEntry[] {
  const entries: PromptEntry[] = [];
  let header: Omit<PromptEntry, 'text'> = {};
  let open: PromptEntry | undefined;
  for (const line of file.split(/\r?\n/)) {
    if (line.startsWith('+') && open) {
      open.text += `\n${line.slice(1)}`;
      continue;
    }
    open = line.startsWith('+') ? { ...header, text: line.slice(1) } : undefined;
    if (open) entries.push(open);
    else if (!line.startsWith('#')) entries.push({ text: line });
    header = line.startsWith('#') ? parseHeader(line) : {};
  }
  return entries.filter(({ text }) => text.trim());
}

function parseHeader(line: string): Omit<PromptEntry, 'text'> {
  const [, time, chat] = /^# (\d{4}-[\d-]+[T ][\d:.+Z-]+)?(?: ?in ([0-9a-f]{16}))?/.exec(line) ?? [];
  return { ...(time && { time }), ...(chat && { chat }) };
}

export function promptsText(entries: PromptEntry[]): string {
  return entries
    .map(({ text, time, chat }) => {
      const header = ['#', time, chat && `in ${chat}`].filter(Boolean).join(' ');
      return `\n${header}\n+${text.replaceAll('\n', '\n+')}\n`;
    })
    .join('');
}
