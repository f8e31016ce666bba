import { z } from "zod";
import type { Endpoint } from "./endpoint.js";

const errorSchema = z.object({ error: z.string().describe("What went wrong.") });

/** Returns the OpenAPI 3.1 document of these endpoints, as served at `url`. */
export function describeApi(endpoints: readonly Endpoint[], url: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpoints) {
    const path = endpoint.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [endpoint.method]: describeOperation(endpoint) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Reviewgraph", version: "1" },
    servers: [{ url }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer", description: "The app's API_TOKEN." } } },
    paths,
  };
}

function describeOperation({ name, method, path, summary, query, body, response }: Endpoint): object {
  const inPath = Array.from(path.matchAll(/:(\w+)/g), ([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries(jsonSchema(query).properties ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    schema,
  }));
  const success = response
    ? { [method === "post" ? 201 : 200]: { description: "Success.", content: asJson(response) } }
    : { 204: { description: "Success." } };
  return {
    operationId: name,
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: asJson(body) },
    responses: { ...success, default: { description: "A refusal or a failure.", content: asJson(errorSchema) } },
  };
}

function asJson(schema: z.ZodType): object {
  return { "application/json": { schema: jsonSchema(schema) } };
}

/**
 * Converts a schema in Zod's input mode, which lets objects have further fields. A generated client then keeps working
 * when a release adds a field.
 */
function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}
