import { uniq } from 'es-toolkit';
import { type KeyboardEvent, useState } from 'react';
import { usePrompts } from '../../../state/prompts';
import { isKey } from '../../../ui/keys';

export interface Recall {
  /** An earlier prompt that is shown in front of the draft, which is untouched until it is edited. */
  recalled?: string;
  show(text?: string): void;
  /** The recalled prompt is about to replace the draft. Up brings that back. */
  replaceDraft(): void;
  /** Handles Up and Down where they would not move the caret to another line. */
  onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): boolean;
}

export function useRecall(draft: string, visit: number): Recall {
  const texts = usePrompts((prompts) => prompts.texts);
  const [stored, setState] = useState<{ visit: number; recalled?: string; setAside: string[] }>();
  const state = stored?.visit === visit ? stored : { visit, recalled: undefined, setAside: [] };
  const { recalled, setAside } = state;
  const show = (text?: string): void => setState({ ...state, recalled: text });

  return {
    recalled,
    show,
    replaceDraft() {
      if (recalled !== undefined)
        setState({ visit, setAside: draft.trim() ? [draft, ...setAside] : setAside });
    },
    onKeyDown(event) {
      const step = isKey(event, 'ArrowUp') ? 1 : isKey(event, 'ArrowDown') ? -1 : 0;
      const { selectionStart, selectionEnd, value } = event.currentTarget;
      if (step === 0 || selectionStart !== selectionEnd) return false;
      const isBrowsing = recalled !== undefined && selectionEnd === value.length;
      if (!isBrowsing && !(step === 1 && selectionStart === 0) && !isOneLine(event.currentTarget))
        return false;
      const all = uniq([...setAside, ...texts]);
      const next = (recalled === undefined ? -1 : all.indexOf(recalled)) + step;
      if (next < all.length) show(all[next]);
      return recalled !== undefined || next in all;
    },
  };
}

function isOneLine(input: HTMLTextAreaElement): boolean {
  const { lineHeight, paddingTop, paddingBottom } = getComputedStyle(input);
  const height = input.scrollHeight - Number.parseFloat(paddingTop) - Number.parseFloat(paddingBottom);
  return height < Number.parseFloat(lineHeight) * 1.5;
}
