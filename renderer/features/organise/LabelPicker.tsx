import { Check, Minus, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isSameName } from '#shared/base/text';
import type { Label, Labels } from '#shared/search';
import { useAnswer } from '../../state/use-answer';
import { useOptionList } from '../../ui/use-option-list';

const MOST_SHOWN = 200;

export const useLabels = (): Labels | undefined => useAnswer('library.labels', undefined, 'library.changed');

interface LabelPickerProps {
  noun: string;
  /** Undefined while they load. */
  labels?: Label[];
  nameOf?(name: string): string;
  /** The text of a first option, whose name is empty. */
  none?: string;
  whenEmpty: string;
  canCreate?: boolean;
  stateOf(name: string): boolean | 'mixed';
  onChoose(name: string): void;
}

interface Option extends Partial<Label> {
  name: string;
  text: string;
  isNew?: boolean;
}

/** Finds a source, project or tag by typing. */
export function LabelPicker(props: LabelPickerProps): ReactElement {
  const { noun, labels, canCreate, whenEmpty, stateOf, onChoose } = props;
  const [typed, setTyped] = useState('');
  const options = optionsFor(typed.trim(), props);
  const list = useOptionList(options.slice(0, MOST_SHOWN), ({ name }) => {
    setTyped('');
    onChoose(name);
  });
  const prompt = canCreate ? `Find or create a ${noun}` : `Find a ${noun}`;
  return (
    <>
      <input
        {...list.inputProps}
        aria-label={prompt}
        placeholder={prompt}
        dir="auto"
        maxLength={100}
        spellCheck={false}
        className="border-b px-3.5 py-2.5 outline-none"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <div {...list.listProps(`${noun}s`)} className="overflow-y-auto p-1 empty:hidden">
        {options.slice(0, MOST_SHOWN).map(({ name, text, chats, isNew }, position) => {
          const state = !isNew && stateOf(name);
          const Icon = isNew ? Plus : state === 'mixed' ? Minus : Check;
          return (
            // biome-ignore lint/a11y/useAriaPropsSupportedByRole: optionProps makes it an option.
            <div
              key={name}
              {...list.optionProps(position)}
              aria-checked={state}
              className="flex items-center gap-2 rounded-lg px-2.5 py-1.5 aria-selected:bg-hover"
            >
              <Icon size={14} className={state || isNew ? 'text-accent' : 'invisible'} />
              <span className="flex-1 truncate">{text}</span>
              <span className="text-xs text-muted">{chats?.toLocaleString('en')}</span>
            </div>
          );
        })}
      </div>
      {labels && options.length === 0 && (
        <p className="px-3.5 py-2.5 text-muted">{typed ? `No ${noun} matches.` : whenEmpty}</p>
      )}
      {options.length > MOST_SHOWN && <p className="border-t px-3.5 py-2 text-muted">Type to find more.</p>}
    </>
  );
}

/** Enter takes the first, so that is always the very name that was typed, if it exists or can be made. */
function optionsFor(
  typed: string,
  { labels = [], nameOf = String, none, canCreate }: LabelPickerProps,
): Option[] {
  const all = labels.map((label) => ({ ...label, text: nameOf(label.name) }));
  if (!typed) return none ? [{ name: '', text: none }, ...all] : all;
  const exact = all.find(({ text }) => isSameName(text, typed));
  const others = all.filter(
    (each) => each !== exact && each.text.toLowerCase().includes(typed.toLowerCase()),
  );
  if (exact) return [exact, ...others];
  return canCreate ? [{ name: typed, text: `Create “${typed}”`, isNew: true }, ...others] : others;
}
