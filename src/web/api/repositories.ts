// The endpoints for one repository: the bot's decisions, and the findings about its owners.

import { z } from "zod";
import { readOwnersAudit } from "../../bot/caches/owner-audits.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { findLastValidConfig } from "../../store/configs.js";
import { listLatestDecisions } from "../../store/dashboard/decisions.js";
import { decisionPath } from "../pages/page.js";
import {
  defineEndpoint,
  type Endpoint,
  isoTime,
  listSchema,
  PAGING,
  pageOf,
  repositoryOf,
  timeSchema,
  withCursor,
} from "./endpoint.js";

const decisionSchema = z.object({
  id: z.int(),
  number: z.int().describe("The pull request's number."),
  title: z.string(),
  url: z.string().describe("The decision's page on the dashboard, which has the reasons."),
  mode: z.enum(["request", "suggest", "shadow", "answer"]).describe("`answer` is a ranking that someone asked for."),
  madeAt: timeSchema,
  picked: z
    .array(z.string())
    .describe("The people whom the bot picked. In shadow mode, those whom it would pick if nobody had been requested."),
  reviewers: z.array(z.string()).describe("Who has reviewed the pull request so far."),
});

export const decisionsEndpoint: Endpoint = defineEndpoint({
  name: "listDecisions",
  method: "get",
  path: "/repos/:owner/:name/decisions",
  summary: "Lists the decisions in which the bot ranked or picked people, newest first.",
  query: z.strictObject({
    pull: z.coerce
      .number()
      .pipe(z.int32().min(1))
      .optional()
      .describe("Lists only the decisions on the pull request with this number."),
    ...PAGING,
  }),
  response: listSchema(decisionSchema),
  async handle({ services, site, url, owner, parameters, query: { pull, limit, cursor } }) {
    const { sql } = services.database;
    const { id } = repositoryOf(owner, parameters.name!);
    const { count } = (await findLastValidConfig(sql, id)) ?? DEFAULT_CONFIG;
    const decisions = await listLatestDecisions(sql, id, { count, number: pull, before: cursor, limit: limit + 1 });
    const items = decisions.slice(0, limit).map((decision) => ({
      ...decision,
      url: new URL(decisionPath(site, decision.id), site.url).href,
      madeAt: isoTime(decision.madeAt),
    }));
    return { items, next: decisions.length > limit ? withCursor(url, items.at(-1)!.id) : null };
  },
});

const findingSchema = z.object({
  kind: z.enum(["no-files", "overridden", "cannot-review", "inactive", "others-review", "unowned", "one-person"]),
  line: z.int().nullable().describe("The CODEOWNERS line. Null for a finding about a directory."),
  path: z.string().describe("The line's pattern, or the directory."),
  owner: z.string().nullable().describe("The login or team that the finding is about."),
  suggested: z.array(z.string()).describe("Logins or teams, best first."),
  cost: z.number().describe("How many of the year's pull requests it affected."),
  evidence: z.string(),
  fix: z.string(),
});

export const findingsEndpoint: Endpoint = defineEndpoint({
  name: "listOwnersFindings",
  method: "get",
  path: "/repos/:owner/:name/owners",
  summary: "Lists what is wrong with CODEOWNERS, as `reviewgraph owners` does, the most costly first.",
  query: z.strictObject(PAGING),
  response: listSchema(findingSchema),
  async handle(request) {
    const { services, owner, parameters, query } = request;
    // Later pages must come from the same audit as the first.
    const fresh = query.cursor === undefined;
    const { findings } = await readOwnersAudit(services, repositoryOf(owner, parameters.name!), { fresh });
    return pageOf(request, findings);
  },
});
