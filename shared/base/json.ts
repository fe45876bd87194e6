/** JSON text that remembers its type. A large value crosses threads much faster as one string. */
export type Json<Value> = string & { readonly parsed?: Value };

export function toJson<Value>(value: Value): Json<Value> {
  return JSON.stringify(value);
}

export function fromJson<Value>(json: Json<Value>): Value {
  return JSON.parse(json);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export type Loose = Record<string, unknown>;

export const asRecord = (value: unknown): Loose => (isRecord(value) ? value : {});

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asRecords = (value: unknown): Loose[] => asList(value).filter(isRecord);

export const asText = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? value : undefined;
