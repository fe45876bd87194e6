/** For each line of Markdown, the fence of the code block that is open after it, if one is. */
export function openFences(lines: string[]): (string | undefined)[] {
  let open: string | undefined;
  return lines.map((line) => {
    const [, indent = '', fence, rest = ''] = /^( {0,3})(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) return open;
    if (!open) open = fence.startsWith('`') && rest.includes('`') ? undefined : indent + fence;
    else if (fence.startsWith(open.trim()) && !rest.trim()) open = undefined;
    return open;
  });
}
