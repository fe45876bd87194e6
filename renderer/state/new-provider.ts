import { create } from 'zustand';
import type { ProviderKind } from '#shared/models/kinds';

/** The kind that the form for a new provider starts with. */
export const useNewProvider = create<{ kind?: ProviderKind }>(() => ({}));
