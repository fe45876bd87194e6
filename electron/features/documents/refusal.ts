/** A document that we understand and will not take. Its message says why, to follow the file's name. */
export class Refusal extends Error {}
