// The engine holds a call's arguments to a grammar, which knows only part of JSON Schema: it demands every
// property, and allows only null where it does not understand.
import type { JSONSchema7 } from '@ai-sdk/provider';
import { isPlainObject, mapValues, omitBy } from 'es-toolkit';
import type { GbnfJsonSchema } from 'node-llama-cpp';

type JSONSchema7Definition = JSONSchema7 | boolean;

const OPEN_OBJECT = { type: 'object', additionalProperties: true } as const;
const ANYTHING: GbnfJsonSchema = {
  oneOf: [{ type: ['string', 'number', 'boolean', 'null'] }, { type: 'array' }, OPEN_OBJECT],
};

/** A tool's parameters as the engine takes them. Limits such as a length are left for the tool to check. */
export function grammarOf(root: JSONSchema7): GbnfJsonSchema {
  function convert(given: JSONSchema7Definition | undefined, within: JSONSchema7[]): GbnfJsonSchema {
    const schema = resolved(given, root);
    if (within.includes(schema)) return ANYTHING;
    const inner = (each?: JSONSchema7Definition): GbnfJsonSchema => convert(each, [...within, schema]);
    const { description } = typeof given === 'object' && given.description ? given : schema;
    return { ...shapeOf(schema, inner), ...(description && { description }) };
  }
  return convert({ ...root, type: 'object', additionalProperties: root.additionalProperties ?? false }, []);
}

function shapeOf(
  schema: JSONSchema7,
  inner: (part?: JSONSchema7Definition) => GbnfJsonSchema,
): GbnfJsonSchema {
  const { properties, required = [], items, additionalProperties: others = !properties } = schema;
  const { type = properties && 'object' } = schema;
  const values = 'const' in schema ? [schema.const] : schema.enum;
  const choices = schema.anyOf ?? schema.oneOf;
  if (values?.every((value: unknown) => value === null || typeof value !== 'object'))
    return { enum: values as string[] };
  if (choices && !properties) return { oneOf: choices.map(inner) };
  if (Array.isArray(type)) return { oneOf: type.map((each) => shapeOf({ ...schema, type: each }, inner)) };
  if (type === 'array') return { type, items: inner(Array.isArray(items) ? undefined : items) };
  if (type !== 'object') return type ? ({ type } as GbnfJsonSchema) : ANYTHING;
  return {
    type,
    properties: mapValues(properties ?? {}, (property, name) => {
      const { description, ...shape } = inner(property) as GbnfJsonSchema & { description?: string };
      const value = required.includes(`${name}`) ? shape : { oneOf: [shape, { type: 'null' }] };
      return { ...value, ...(description && { description }) } as GbnfJsonSchema;
    }),
    additionalProperties: typeof others === 'boolean' ? others : inner(others),
  };
}

/** Without the nulls that stand for properties left out, which a strict tool would refuse. */
export function withoutBlanks(value: unknown, root: JSONSchema7, parts: unknown[] = [root]): unknown {
  const schemas = parts
    .map((part) => resolved(part, root))
    .flatMap((schema) => [
      schema,
      ...(schema.anyOf ?? schema.oneOf ?? []).map((each: unknown) => resolved(each, root)),
    ]);
  if (Array.isArray(value)) {
    const items = schemas.map((schema) => schema.items);
    return value.map((item) => withoutBlanks(item, root, items));
  }
  if (!isPlainObject(value)) return value;
  const isOptional = (name: string): boolean =>
    schemas.some(({ properties = {}, required = [] }) => name in properties && !required.includes(name));
  return mapValues(
    omitBy(value, (item, name) => item === null && isOptional(String(name))),
    (item, name) => {
      const inner = schemas.map((schema) => schema.properties?.[String(name)] ?? schema.additionalProperties);
      return withoutBlanks(item, root, inner);
    },
  );
}

/** Follows a reference within the same schema. What cannot be followed allows anything. */
function resolved(given: unknown, root: JSONSchema7): JSONSchema7 {
  if (!isPlainObject(given)) return {};
  const { $ref, allOf }: JSONSchema7 = given;
  if (allOf?.length === 1) return resolved(allOf[0], root);
  if (!$ref) return given;
  const target = String($ref)
    .split('/')
    .slice(1)
    .reduce<unknown>((part, name) => (isPlainObject(part) ? part[name] : undefined), root);
  return isPlainObject(target) ? target : {};
}
