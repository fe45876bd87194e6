import { z } from 'zod';
import { chatId, chatSettings } from '../chat/schema';

/** What sections depend on. A chat that has not been sent yet has no id. */
export const requestChat = z.object({
  id: chatId.optional(),
  project: z.string().optional(),
  private: z.boolean().optional(),
  settings: chatSettings.optional(),
  isTemporary: z.boolean().optional(),
});
