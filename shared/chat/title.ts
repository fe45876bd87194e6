const LONGEST = 60;

export const UNTITLED = 'New chat';

/** A title made from the first prompt, for a chat that has no better one. */
export function titleFrom(prompt: string): string {
  const characters = [
    ...prompt
      .trimStart()
      .slice(0, LONGEST * 8)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  if (characters.length <= LONGEST) return characters.join('') || UNTITLED;
  const cut = characters.slice(0, LONGEST).join('');
  return `${cut.replace(/ \S{0,20}$/, '')}…`;
}
