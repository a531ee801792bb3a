import { expect, test } from "vitest";
import { operationsIn } from "./api-reference";

const object = (properties, ...required) => ({ type: "object", properties, required });

test("flattens lists, nulls and values of several shapes", () => {
  const source = {
    anyOf: [
      object({ kind: { const: "hub" }, name: { type: "string" } }, "kind", "name"),
      object({ kind: { const: "upload" } }, "kind"),
    ],
  };
  const size = { type: "integer", minimum: 1, maximum: Number.MAX_SAFE_INTEGER, default: 5 };
  const rows = {
    type: "array",
    items: object({ id: { anyOf: [{ format: "uuid" }, { type: "null" }] } }, "id"),
  };
  const json = (schema) => ({ content: { "application/json": { schema } } });
  const post = { requestBody: json(object({ source, size }, "source")), responses: { 201: json(rows) } };
  const [{ request, reply }] = operationsIn({ paths: { "/imports": { post } } });
  expect(request.fields.map(Object.values)).toEqual([
    ["source", "object", true, ""],
    ["source.kind", '"hub" | "upload"', true, ""],
    ["source.name", "string", false, ""],
    ["size", "integer", false, "At least 1. Default: 5"],
  ]);
  expect(reply).toMatchObject({ status: "201", fields: [{ name: "[].id", type: "uuid | null" }] });
});
