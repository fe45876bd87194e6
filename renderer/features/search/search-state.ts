import { create } from 'zustand';
import type { SearchOrder } from '#shared/search';
import { type Operator, type Operators, operatorText, takeOperators } from '#shared/search-operators';

/** More than fit in the list, and no more than ranking reads anyway. */
const PAGE = 10;

/** It outlives the dialog, so that going back to it finds it as it was left. */
interface SearchState {
  text: string;
  chips: Operators;
  order: SearchOrder;
  limit: number;
  /** The hit that was last opened. */
  position: number;
}

const FRESH = { limit: PAGE, position: 0 };

export const useSearchState = create<SearchState>(() => ({ text: '', chips: {}, order: 'best', ...FRESH }));
const { setState } = useSearchState;

/** An operator becomes a chip once the space after it is typed. */
export function type(text: string, isAtEnd: boolean): void {
  const { rest, operators } = isAtEnd ? takeOperators(text) : { rest: text, operators: {} };
  setState(({ chips }) => ({ text: rest, chips: { ...chips, ...operators }, ...FRESH }));
}

export function setChip(operator: Operator, value: string | undefined): void {
  setState(({ chips: { [operator]: _, ...others } }) => ({
    chips: value ? { ...others, [operator]: value } : others,
    ...FRESH,
  }));
}

export const clearChips = (): void => setState({ chips: {}, ...FRESH });
export const setOrder = (order: SearchOrder): void => setState({ order, ...FRESH });
export const showMore = (): void => setState(({ limit }) => ({ limit: limit * 2 }));

export function chipTexts(chips: Operators): string[] {
  return Object.entries(chips).map(([operator, value]) => operatorText(operator, value));
}
