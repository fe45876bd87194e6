import { z } from 'zod';

export interface Call<Input extends z.ZodType, Result> {
  input: Input;
  /** Never set: it only carries the type. */
  result?: Result;
}

/** Declares a request: `takes(schema).returns<Result>()`. Main checks every payload against the schema. */
export function takes<Input extends z.ZodType>(
  input: Input,
): { returns<Result = void>(): Call<Input, Result> } {
  return { returns: () => ({ input }) };
}

export const nothing = z.void();
export const count = z.int().nonnegative();

export type Handlers<Calls extends Record<string, Call<z.ZodType, unknown>>> = {
  [Name in keyof Calls]: Calls[Name] extends Call<infer Input, infer Result>
    ? (input: z.output<Input>, page: unknown) => Result | Promise<Result>
    : never;
};
