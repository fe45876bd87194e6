/** The one id, among those that start as the user typed, that they can mean. */
export function onlyMatch(prefix: string, matches: string[], place = 'the library'): string {
  const [id, another] = matches;
  if (!id || !prefix) throw new Error(`No chat in ${place} has an id that starts with "${prefix}".`);
  if (another) throw new Error(`Several chats have an id that starts with "${prefix}". Give more of it.`);
  return id;
}
