import { schema as published } from "@octokit/graphql-schema";
import {
  buildClientSchema,
  type DocumentNode,
  executeSync,
  GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  getOperationAST,
  getVariableValues,
  type IntrospectionQuery,
  parse,
  validate,
  visit,
} from "graphql";
import { LRUCache } from "lru-cache";
import type { ApiCall, Services } from "../http/gateway.js";
import { errorReply, type Reply } from "../http/reply.js";
import type { Caller } from "../http/tokens.js";
import type { Json } from "../state/model.js";
import { costOf } from "./cost.js";
import { rootSource } from "./root.js";
import { notModelled, type Source, typedError } from "./source.js";

/** Errors that GitHub gives a correct client. Any other is a violation. */
const EXPECTED_ERRORS = [
  "NOT_FOUND",
  "FORBIDDEN",
  "SERVICE_UNAVAILABLE",
  "RATE_LIMITED",
  "RATE_LIMIT",
  "RESOURCE_LIMITS_EXCEEDED",
];

let schema: GraphQLSchema | undefined;
const validDocuments = new LRUCache<string, DocumentNode>({ max: 200 });

function githubSchema(): GraphQLSchema {
  schema ??= buildClientSchema(published.json as IntrospectionQuery, { assumeValid: true });
  return schema;
}

function validDocument(query: string): DocumentNode {
  const known = validDocuments.get(query);
  if (known) return known;
  const document = parse(query);
  const [problem] = validate(githubSchema(), document);
  if (problem) throw problem;
  validDocuments.set(query, document);
  return document;
}

const resolveField: GraphQLFieldResolver<Source, Services> = (source, given, { faults }, { fieldName, parentType }) => {
  if (!(fieldName in source)) throw notModelled(`${parentType.name}.${fieldName}`);
  if (faults.breaksField(fieldName, source.fullDatabaseId)) {
    throw typedError("SERVICE_UNAVAILABLE", "Something went wrong while executing your query.");
  }
  const field = source[fieldName];
  return typeof field === "function" ? field(given) : field;
};

function resultReply({ world }: Services, data: unknown, errors: readonly GraphQLError[] | undefined): Reply {
  const described = errors?.map(({ message, path, locations, extensions }) => {
    const type = extensions.type as string;
    if (!EXPECTED_ERRORS.includes(type)) world.violations.push(`GraphQL: ${message}`);
    return { type, path, locations, message };
  });
  return { status: 200, json: { data, errors: described } };
}

function missingField({ missingFields }: Services["world"], document: DocumentNode): string | undefined {
  if (missingFields.size === 0) return undefined;
  const names: string[] = [];
  visit(document, { Field: ({ name }) => void names.push(name.value) });
  return names.find((name) => missingFields.has(name));
}

function run(services: Services, caller: Caller, call: ApiCall): Reply {
  const { world, quotas, faults } = services;
  const {
    query = "",
    variables,
    operationName,
  } = call.body as { query?: string; variables?: Json; operationName?: string };
  const document = validDocument(query);
  const missing = missingField(world, document);
  if (missing) {
    const error = {
      message: `Field '${missing}' doesn't exist`,
      extensions: { code: "undefinedField", fieldName: missing },
    };
    return { status: 200, json: { errors: [error] } };
  }
  const operation = getOperationAST(document, operationName);
  if (!operation) throw new GraphQLError("An operation name is required");
  const { coerced, errors } = getVariableValues(githubSchema(), operation.variableDefinitions ?? [], variables ?? {});
  if (errors) return resultReply(services, undefined, errors);
  const cost = costOf(document, operation, coerced);
  if (!quotas.spend(caller, "graphql", cost.points)) throw typedError(quotas.errorType, "API rate limit exceeded");
  call.points = cost.points;
  const timeout = faults.timeoutStatus(cost.pages);
  if (timeout) return errorReply(timeout, "We couldn't respond to your request in time. Sorry about that.");
  if (faults.exceedsResources(cost.nodeCount)) {
    throw typedError("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.");
  }
  const result = executeSync({
    schema: githubSchema(),
    document,
    operationName,
    variableValues: variables,
    rootValue: rootSource({ world, caller }, cost, quotas.of(caller, "graphql")),
    contextValue: services,
    fieldResolver: resolveField,
  });
  return resultReply(services, result.data, result.errors);
}

export function answerGraphql(services: Services, caller: Caller, call: ApiCall): Reply {
  if (caller.kind === "anonymous" || caller.kind === "app") {
    return errorReply(401, "This endpoint requires you to be authenticated.");
  }
  try {
    return run(services, caller, call);
  } catch (error) {
    if (error instanceof GraphQLError) return resultReply(services, undefined, [error]);
    throw error;
  }
}
