/** The fence that would close the code block in which some Markdown ends, if it ends in one. */
export function openFenceIn(markdown: string): string | undefined {
  let open: string | undefined;
  for (const [, indent = '', fence = '', rest = ''] of markdown.matchAll(/^( {0,3})(`{3,}|~{3,})(.*)/gm)) {
    if (!open) open = fence.startsWith('`') && rest.includes('`') ? undefined : indent + fence;
    else if (fence.startsWith(open.trim()) && !rest.trim()) open = undefined;
  }
  return open;
}
