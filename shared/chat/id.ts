/** Apart from the schema, so that a page can tell an id without loading zod. */
export const CHAT_ID = /^[0-9a-f]{16}$/;
