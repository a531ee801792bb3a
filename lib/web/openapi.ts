import { type ConditionalSchemaConverter, type OpenAPI, OpenAPIGenerator } from "@orpc/openapi";
import { type AnyProcedure, type AnyRouter, resolveContractProcedures } from "@orpc/server";
import { ZodToJsonSchemaConverter } from "@orpc/zod/zod4";
import { z } from "zod";
import { PERMISSIONS, type Permission } from "@/lib/core/access/permissions";
import { download, upload } from "@/lib/platform/transfer";
import manifest from "@/package.json";

type Contract = { "~orpc": Pick<AnyProcedure["~orpc"], "inputSchema"> };

export function takesUpload(contract: Contract): boolean {
  const input = contract["~orpc"].inputSchema;
  return input instanceof z.ZodObject && input.shape.content === upload;
}

const BYTES = { type: "string", contentMediaType: "application/octet-stream" } as const;

const downloads: ConditionalSchemaConverter = {
  condition: (schema) => schema === download,
  convert: () => [true, BYTES],
};

const refusal = z.object({ code: z.string(), status: z.int(), message: z.string(), data: z.looseObject({}) });

/** An upload's fields travel in the query, which leaves the body to the file. */
function describeUpload(entry: OpenAPI.OperationObject): void {
  const body = entry.requestBody as OpenAPI.RequestBodyObject;
  const { properties = {}, required } = (body.content["application/json"]?.schema ??
    {}) as OpenAPI.SchemaObject;
  const query = Object.entries(properties)
    .filter(([name]) => name !== "content")
    .map(([name, schema]) => ({ name, in: "query", required: required?.includes(name), schema }));
  entry.parameters = [...(entry.parameters ?? []), ...(query as OpenAPI.ParameterObject[])];
  entry.requestBody = { required: true, content: { [BYTES.contentMediaType]: { schema: BYTES } } };
}

export async function describeApi(router: AnyRouter): Promise<OpenAPI.Document> {
  const generator = new OpenAPIGenerator({ schemaConverters: [downloads, new ZodToJsonSchemaConverter()] });
  const document = await generator.generate(router, {
    info: { title: "MilBench", version: manifest.version },
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    commonSchemas: { Refusal: { schema: refusal } },
  });
  const entries = Object.values(document.paths ?? {}).flatMap(
    (methods) => Object.values(methods ?? {}) as OpenAPI.OperationObject[],
  );
  await resolveContractProcedures({ router, path: [] }, ({ contract, path }) => {
    const entry = entries.find(({ operationId }) => operationId === path.join("."));
    if (!entry) return;
    const { roles } = PERMISSIONS[contract["~orpc"].meta.permission as Permission];
    const who = roles.length ? `Roles: ${roles.join(", ")}.` : "Only for the command line on the host.";
    entry.description = [entry.description, who].filter(Boolean).join("\n\n");
    entry.tags ??= path.slice(0, 1);
    const content = { "application/json": { schema: { $ref: "#/components/schemas/Refusal" } } };
    entry.responses = { ...entry.responses, default: { description: "A refusal", content } } as never;
    if (takesUpload(contract)) describeUpload(entry);
  });
  return document;
}
