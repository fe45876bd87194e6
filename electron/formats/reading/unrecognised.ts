/** A file that holds no conversations. Chosen by itself it is a failure; in a folder it is passed over. */
export class UnrecognisedError extends Error {}
