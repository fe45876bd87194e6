import { type ComponentProps, type KeyboardEvent, useEffect, useId, useState } from 'react';
import { isKey } from './keys';

export interface OptionList<Item> {
  selected: Item | undefined;
  selectFirst(): void;
  /** Goes round from the last to the first. */
  selectNext(): void;
  /** Returns whether the key was the list's. It is part of `inputProps`. */
  onKeyDown(event: KeyboardEvent): boolean;
  inputProps: ComponentProps<'input'>;
  listProps(label: string): ComponentProps<'div'>;
  optionProps(position: number): ComponentProps<'div'>;
}

/** A text box that drives a list: arrows move, Enter chooses, and typing returns to the top. */
export function useOptionList<Item>(
  items: Item[],
  choose: (item: Item) => void,
  startAt = 0,
): OptionList<Item> {
  const id = useId();
  const [wanted, setWanted] = useState(startAt);
  const current = Math.min(wanted, items.length - 1);
  const selected = items[current];
  const optionId = (position: number): string => `${id}-${position}`;
  const selectedId = selected === undefined ? undefined : optionId(current);

  useEffect(() => {
    if (selectedId) document.getElementById(selectedId)?.scrollIntoView({ block: 'nearest' });
  }, [selectedId]);

  function onKeyDown(event: KeyboardEvent): boolean {
    if (isKey(event, 'ArrowDown')) setWanted(Math.min(current + 1, items.length - 1));
    else if (isKey(event, 'ArrowUp')) setWanted(Math.max(current - 1, 0));
    else if (isKey(event, 'Enter') && selected !== undefined) choose(selected);
    else return false;
    event.preventDefault();
    return true;
  }

  return {
    selected,
    selectFirst: () => setWanted(0),
    selectNext: () => setWanted(current + 1 < items.length ? current + 1 : 0),
    onKeyDown,
    inputProps: {
      role: 'combobox',
      autoFocus: true,
      'aria-expanded': items.length > 0,
      'aria-controls': id,
      'aria-activedescendant': selectedId,
      onInput: () => setWanted(0),
      onKeyDown,
    },
    listProps: (label) => (items.length > 0 ? { id, role: 'listbox', 'aria-label': label } : { id }),
    optionProps: (position) => ({
      id: optionId(position),
      role: 'option',
      'aria-selected': position === current,
      onPointerMove: () => setWanted(position),
      onClick: () => choose(items[position] as Item),
    }),
  };
}
