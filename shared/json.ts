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
