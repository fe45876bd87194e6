import { posix } from 'node:path';
import { asText, type Loose } from '../loose';
import { documentBlock } from '../parts';

const LANGUAGES = { html: 'html', react: 'jsx', svg: 'svg', mermaid: 'mermaid' };

/** What a tool call wrote for the user to see. Other tools give nothing. */
export function artifactText(tool: unknown, input: Loose): string | undefined {
  if (!['artifacts', 'create_file', 'str_replace'].includes(String(tool))) return undefined;
  const path = asText(input.path) ?? '';
  const title = asText(input.title) ?? (posix.basename(path) || asText(input.id)) ?? 'Artifact';
  const edit = asText(input.new_str);
  if (edit) return documentBlock(`${title}, edited`, edit, '');
  const text = asText(input.content) ?? asText(input.file_text);
  const type = asText(input.type) ?? '';
  if (!text) return undefined;
  if (/markdown/.test(type) || /\.md$/i.test(path)) return documentBlock(title, text);
  const implied = Object.entries(LANGUAGES).find(([word]) => type.includes(word))?.[1];
  return documentBlock(title, text, asText(input.language) ?? implied ?? posix.extname(path).slice(1));
}

/** The oldest exports have artifacts and thinking as tags in the text. */
export function withInlineArtifacts(reply: string): string {
  return reply
    .replace(/^ *<antThinking>.*?(?:<\/antThinking>\s*|(?!.))/gms, '')
    .replace(
      /^ *<antArtifact ([^<>]*)>\n?(.*?)(?:<\/antArtifact>|(?!.))/gms,
      (_tag, attributes: string, content: string) => {
        const pairs = [...attributes.matchAll(/\b(\w+)="([^"]*)"/g)].map(([, key, value]) => [key, value]);
        return artifactText('artifacts', { ...Object.fromEntries(pairs), content }) ?? '';
      },
    );
}
