import type { OpenAPI } from "@orpc/openapi";

/** As much of JSON Schema as the description uses. */
interface Schema {
  type?: string | string[];
  format?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
}

type Content = Record<string, { schema?: Schema }>;

interface Entry {
  summary?: string;
  description?: string;
  tags?: string[];
  parameters?: { name: string; required?: boolean; schema?: Schema }[];
  requestBody?: { content: Content };
  responses?: Record<string, { content?: Content }>;
}

export interface ApiField {
  /** Such as `runs[].score`. */
  name: string;
  type: string;
  required: boolean;
  notes: string;
}

const choicesOf = (schema: Schema): Schema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? [schema];

function typeOf(schema: Schema): string {
  const names = choicesOf(schema).flatMap((choice) => {
    const values = choice.enum ?? ("const" in choice ? [choice.const] : null);
    if (values) return values.map((value) => JSON.stringify(value));
    return choice.items ? `list of ${typeOf(choice.items)}` : (choice.format ?? choice.type ?? []);
  });
  return [...new Set(names)].join(" | ") || "any";
}

function notesOf({ description, default: usual, minimum, maximum, maxLength }: Schema): string {
  // Zod gives every whole number the bounds of a double.
  const isBound = (bound?: number) => bound !== undefined && Math.abs(bound) < Number.MAX_SAFE_INTEGER;
  const notes = [
    description?.replace(/\.$/, ""),
    isBound(minimum) && `At least ${minimum}`,
    isBound(maximum) && `At most ${maximum}`,
    maxLength && `Up to ${maxLength} characters`,
    usual !== undefined && `Default: ${JSON.stringify(usual)}`,
  ];
  return notes.filter(Boolean).join(". ");
}

function fieldsAt(name: string, schema: Schema, required: boolean): ApiField[] {
  return [{ name, type: typeOf(schema), required, notes: notesOf(schema) }, ...fieldsIn(schema, name)];
}

/** Where a value has several shapes, a field is required only if all of them need it. */
function fieldsIn(schema: Schema, path = ""): ApiField[] {
  const choices = choicesOf(schema);
  const shapes = choices.filter(({ properties }) => properties);
  const names = new Set(shapes.flatMap(({ properties = {} }) => Object.keys(properties)));
  const own = [...names].flatMap((name) => {
    const anyOf = shapes.flatMap(({ properties }) => properties?.[name] ?? []);
    const required = shapes.every((shape) => shape.required?.includes(name));
    return fieldsAt(
      path ? `${path}.${name}` : name,
      anyOf.length > 1 ? { anyOf } : { ...anyOf[0] },
      required,
    );
  });
  const items = choices.flatMap(({ items }) => items ?? []);
  return items.length > 0 ? [...own, ...fieldsIn({ anyOf: items }, `${path}[]`)] : own;
}

function bodyOf(content: Content = {}) {
  const [mediaType, { schema = {} } = {}] = Object.entries(content)[0] ?? [];
  return { mediaType, fields: fieldsIn(schema) };
}

/** An OpenAPI description as flat lists of fields, for people to read. */
export function operationsIn({ paths = {} }: OpenAPI.Document) {
  return Object.entries(paths as Record<string, Record<string, Entry>>).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, entry]) => {
      const [status, reply] = Object.entries(entry.responses ?? {})[0] ?? [];
      return {
        method: method.toUpperCase(),
        path,
        part: entry.tags?.[0] ?? "",
        summary: entry.summary,
        description: entry.description,
        parameters: (entry.parameters ?? []).flatMap(({ name, schema = {}, required = false }) =>
          fieldsAt(name, schema, required),
        ),
        request: bodyOf(entry.requestBody?.content),
        reply: { status, ...bodyOf(reply?.content) },
      };
    }),
  );
}

export type ApiOperation = ReturnType<typeof operationsIn>[number];
