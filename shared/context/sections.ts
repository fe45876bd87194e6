import { sumBy } from 'es-toolkit';
import type { z } from 'zod';
import type { requestChat } from './request';
import { estimateTokens } from './tokens';

/** In the order of a request. What changes least comes first, as providers cache a request's beginning. */
export const SECTION_KINDS = ['tools', 'system', 'memory', 'file', 'summary'] as const;

/** A part of a request besides its messages. */
export interface Section {
  kind: (typeof SECTION_KINDS)[number];
  label: string;
  /** It joins the system prompt, except for tools, which providers take apart. Empty if nothing is sent. */
  text: string;
  tokens: number;
  /** A line for the user, such as which notes were loaded. */
  detail?: string;
  /** Why the request cannot be made. */
  problem?: string;
}

export type RequestChat = z.infer<typeof requestChat>;

export function section(kind: Section['kind'], label: string, text: string, detail?: string): Section {
  return { kind, label, text, tokens: estimateTokens(text), ...(detail && { detail }) };
}

export const tokensIn = (sections: Pick<Section, 'tokens'>[]): number =>
  sumBy(sections, ({ tokens }) => tokens);

export function systemPromptOf(sections: Section[]): string {
  return sections.flatMap(({ kind, text }) => (kind !== 'tools' && text.trim() ? [text] : [])).join('\n\n');
}
