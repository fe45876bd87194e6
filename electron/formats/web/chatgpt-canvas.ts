import { attempt, compact } from 'es-toolkit';
import type { RE2JS } from 're2js';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { type Documents, editShown, shown } from './documents';

/** An edit's pattern comes from the file, so it is run by an engine that cannot backtrack. */
export type Engine = typeof RE2JS;

const LONGEST_PATTERN = 4000;
const MOST_MATCHES = 200;
const GROUP = /\\(\d)|\\g<(\d+)>/g;

/** What a call to the canvas tool wrote. `id` is the canvas's, where the tool's answer gives it. */
export function canvasText(
  call: string,
  id: string | undefined,
  documents: Documents,
  engine: Engine,
): string {
  const { name, type, content, updates, comments } = asRecord(attempt(() => JSON.parse(call))[1]);
  const text = asText(content);
  if (text) {
    const canvas = { title: asText(name) ?? 'Canvas', text, language: /^code\/(.*)/.exec(String(type))?.[1] };
    documents.set(id ?? canvas.title, canvas);
    return shown(canvas);
  }
  const edits = asRecords(updates);
  if (edits.length === 0)
    return compact(asRecords(comments).map(({ comment }) => asText(comment))).join('\n\n');

  const key = id ?? documents.keys().at(-1) ?? '';
  const canvas = { title: 'Canvas', language: '', ...documents.get(key) };
  for (const edit of edits)
    canvas.text =
      edit.pattern === '.*'
        ? asText(edit.replacement)
        : canvas.text && (attempt(() => edited(canvas.text ?? '', edit, documents, engine))[1] ?? undefined);
  documents.set(key, canvas);
  if (canvas.text) return shown(canvas);
  return compact(edits.map(({ replacement }) => editShown(canvas.title, asText(replacement)))).join('\n\n');
}

/** Nothing if the pattern is not found, as when the user changed the canvas by hand, which no export records. */
function edited(text: string, edit: Loose, documents: Documents, engine: Engine): string | undefined {
  const pattern = asText(edit.pattern);
  if (!pattern || pattern.length > LONGEST_PATTERN || !documents.spend(text.length)) return undefined;
  const matcher = engine.compile(pattern, engine.DOTALL).matcher(text);
  const pieces: string[] = [];
  let end = 0;
  while ((pieces.length === 0 || (edit.multiple === true && end < text.length)) && matcher.find()) {
    const written = (asText(edit.replacement) ?? '').replace(GROUP, (whole, short, long) => {
      const number = Number(short ?? long);
      const group = number > 0 && number <= matcher.groupCount() ? (matcher.group(number) ?? '') : whole;
      return documents.spend(group.length) ? group : '';
    });
    if (!documents.spend(written.length) || pieces.length === MOST_MATCHES) return undefined;
    pieces.push(text.slice(end, matcher.start()) + written);
    end = matcher.end();
  }
  return pieces.length > 0 ? pieces.join('') + text.slice(end) : undefined;
}
