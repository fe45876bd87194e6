import { z } from 'zod';
import type { Extra } from '#shared/chat/schema';

type Known<Shape extends z.ZodRawShape> = { [Key in keyof Shape]?: z.infer<Shape[Key]> };

/** Sorts a hand-editable record into the fields that we can use and those that we only carry. */
export function readFields<Shape extends z.ZodRawShape>(
  record: Record<string, unknown>,
  shape: Shape,
): Known<Shape> & { extra?: Extra } {
  const known: Record<string, unknown> = {};
  const extra: [string, unknown][] = [];
  for (const [key, value] of Object.entries(record)) {
    const schema = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (schema && z.safeParse(schema, value).success) {
      known[key] = value;
    } else if (schema instanceof z.ZodArray && Array.isArray(value)) {
      const isSound = (item: unknown): boolean => z.safeParse(schema.element, item).success;
      known[key] = value.filter(isSound);
      extra.push([key, value.filter((item) => !isSound(item))]);
    } else if (value !== undefined) {
      extra.push([key, value]);
    }
  }
  if (extra.length > 0) known.extra = Object.fromEntries(extra);
  return known as Known<Shape>;
}

/** The reverse of `readFields`: the shape's fields in its order, then whatever was carried. */
export function writeFields(value: { extra?: Extra }, shape: z.ZodRawShape): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const key in shape) {
    const known: unknown = Reflect.get(value, key);
    const carried = value.extra?.[key];
    if (Array.isArray(known) && Array.isArray(carried)) record[key] = [...known, ...carried];
    else if (known !== undefined) record[key] = known;
  }
  return value.extra ? { ...record, ...value.extra, ...record } : record;
}
