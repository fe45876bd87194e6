import type { LanguageModel, streamText } from 'ai';
import type { ChatSettings } from '#shared/chat/schema';
import type { ModelInfo } from '#shared/models/model';
import type { ConnectedModel, Connection } from '../protocol/connection';

/** A local engine sets memory aside for the whole window, and the size that a model was trained for rarely fits. */
export const USUAL_WINDOW = 16_384;

type SdkOptions = Parameters<typeof streamText>[0];

export interface CallOptions {
  effort?: ChatSettings['effort'];
  /** More requests with the same beginning will follow, so caching it pays. */
  isConversation: boolean;
  /** With the provider's own search. */
  searchesWeb?: boolean;
  /** Asks for no account of the reasoning, which some keys may not have. */
  hidesReasoning?: boolean;
  signal: AbortSignal;
}

/** What differs between kinds of provider. */
export interface Adapter {
  /** Every model that can chat, with whatever the provider says about it. */
  list(connection: Connection): Promise<ModelInfo[]>;
  prepare(
    model: ConnectedModel,
    options: CallOptions,
  ): { model: Exclude<LanguageModel, string> } & Pick<SdkOptions, 'providerOptions' | 'tools'>;
  /** False if the signed reasoning of earlier turns must stay behind. */
  takesState?(model: ModelInfo, effort: CallOptions['effort']): boolean;
  /** Its name in the price catalogue. */
  catalogue?: string;
  /** Families of model that suit most people, best first. */
  preferred?: RegExp[];
  /** The least effort that all its models accept, for small jobs such as titles. */
  leastEffort?: ChatSettings['effort'];
  /** Among the formats that the others read. */
  unreadImages?: string[];
}
