import { type ReactElement, useEffect, useLayoutEffect, useRef } from 'react';
import type { NoteHit } from '../../state/open-memory';
import { saveNotes, typeNote } from './note-drafts';
import type { ListedNote } from './note-list';

interface NoteEditorProps {
  note: Pick<ListedNote, 'path' | 'title'>;
  text: string;
  found?: NoteHit;
  /** The user asked to edit, so it takes the keyboard. */
  isWanted?: boolean;
  onFocus?(): void;
  placeholder?: string;
}

export function NoteEditor({
  note,
  text,
  found,
  isWanted,
  onFocus,
  placeholder,
}: NoteEditorProps): ReactElement {
  const editor = useRef<HTMLTextAreaElement>(null);

  // Not a controlled field: React would throw the caret to the end whenever an outside edit arrived.
  useLayoutEffect(() => {
    const field = editor.current;
    if (!field || field.value === text) return;
    const { value } = field;
    let start = 0;
    while (start < value.length && value[start] === text[start]) start++;
    let end = 0;
    while (start + end < Math.min(value.length, text.length) && value.at(-1 - end) === text.at(-1 - end))
      end++;
    field.setRangeText(text.slice(start, text.length - end), start, value.length - end, 'preserve');
  }, [text]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only on opening.
  useEffect(() => {
    if (!isWanted) return;
    const word = found?.word ?? '';
    const at = word ? text.indexOf(word, Math.max(0, text.indexOf(found?.passage ?? ''))) : -1;
    const start = at < 0 ? text.length : at;
    // After the dialog has placed the focus itself. Focusing scrolls to a caret, but not to a selection.
    const timer = setTimeout(() => {
      editor.current?.setSelectionRange(start, start);
      editor.current?.focus();
      editor.current?.setSelectionRange(start, start + word.length);
    });
    return () => clearTimeout(timer);
  }, []);

  return (
    <textarea
      ref={editor}
      dir="auto"
      aria-label={`Edit ${note.title}`}
      placeholder={placeholder ?? 'Write here, in Markdown. It is saved as you type.'}
      className="field min-h-0 flex-1 resize-none p-3 font-mono text-[13px] leading-relaxed"
      onChange={(event) => typeNote(note.path, event.target.value)}
      onFocus={onFocus}
      onBlur={saveNotes}
    />
  );
}
