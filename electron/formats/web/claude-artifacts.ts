import { posix } from 'node:path';
import { asRecord, asText, type Loose } from '#shared/base/json';
import { cardText } from './cards';
import { type Document, type Documents, editShown, shown } from './documents';

const LANGUAGES = { html: 'html', react: 'jsx', svg: 'svg', mermaid: 'mermaid' };
const WRITING_TOOLS = ['artifacts', 'create_file', 'str_replace'];
/** Tools whose input Claude.ai draws in the reply: drafts, recipes, maps, charts, questions and the like. */
const CARD_TOOLS = /(display|compose|ask_user_input)(_v\d+)?$|^AskUserQuestion$/;

/** What each of a message's tool calls wrote for the user to see. An artifact is shown once, after its last edit. */
export function artifactTexts(blocks: Loose[], documents: Documents): Map<Loose, string> {
  const texts = new Map<Loose, string>();
  const shownAt = new Map<string, Loose>();
  for (const block of blocks.filter(({ type }) => type === 'tool_use')) {
    const input = asRecord(block.input);
    if (!WRITING_TOOLS.includes(String(block.name))) {
      const code = asText(input.widget_code);
      if (code)
        texts.set(block, shown({ title: asText(input.title) ?? 'Widget', text: code, language: 'html' }));
      else if (CARD_TOOLS.test(String(block.name))) texts.set(block, cardText(input));
      forgetChangedBy(asText(input.command) ?? '', documents);
      continue;
    }
    const key = asText(input.path) ?? asText(input.id) ?? asText(input.title) ?? '';
    const known = documents.get(key);
    const written = documentIn(input, known);
    written.text ??= edited(known?.text, input, documents);
    if (!written.text) {
      // An edit whose old text is not there failed in Claude too, and changed nothing.
      if (!documents.spend(0)) documents.set(key, written);
      texts.set(block, editShown(written.title, asText(input.new_str)));
      continue;
    }
    documents.set(key, written);
    const earlier = shownAt.get(key);
    if (earlier && 'old_str' in input) texts.delete(earlier);
    shownAt.set(key, block);
    texts.set(block, shown(written));
  }
  return texts;
}

function documentIn(input: Loose, known?: Document): Document {
  const path = asText(input.path) ?? '';
  const type = asText(input.type) ?? '';
  const title =
    asText(input.title) ?? known?.title ?? (posix.basename(path) || asText(input.id)) ?? 'Artifact';
  const text = asText(input.content) ?? asText(input.file_text);
  if (known && !type) return { ...known, title, text };
  if (/markdown/.test(type) || /\.md$/i.test(path)) return { title, text };
  const implied = Object.entries(LANGUAGES).find(([word]) => type.includes(word))?.[1];
  return { title, text, language: asText(input.language) ?? implied ?? posix.extname(path).slice(1) };
}

function edited(text: string | undefined, input: Loose, documents: Documents): string | undefined {
  const old = asText(input.old_str);
  if (!old || !text || !documents.spend(text.length) || !text.includes(old)) return undefined;
  return text.replace(old, () => asText(input.new_str) ?? '');
}

/** A shell command that names a file may have changed it. */
function forgetChangedBy(command: string, documents: Documents): void {
  for (const key of documents.keys()) {
    const known = documents.get(key);
    if (known?.text && key.includes('/') && command.includes(posix.basename(key)))
      documents.set(key, { ...known, text: undefined });
  }
}

/** The oldest exports have artifacts and thinking as tags in the text. */
export function withInlineArtifacts(reply: string): string {
  return reply
    .replace(/^ *<antThinking>.*?(?:<\/antThinking>\s*|(?!.))/gms, '')
    .replace(
      /^ *<antArtifact ([^<>]*)>\n?(.*?)(?:<\/antArtifact>|(?!.))/gms,
      (_tag, attributes: string, content: string) => {
        const pairs = [...attributes.matchAll(/\b(\w+)="([^"]*)"/g)].map(([, key, value]) => [key, value]);
        return content && shown(documentIn({ ...Object.fromEntries(pairs), content }));
      },
    );
}
