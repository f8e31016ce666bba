// What GitHub demands before it merges into a branch. Rulesets and classic branch protection are separate features
// with separate APIs, and both apply at once, so the stricter of the two counts.
import type { BranchRules } from "../history/snapshot.js";
import { type Client, type RepositoryName, restName, unless } from "./client/client.js";
import { isRefusal, MAX_PAGE, query } from "./client/graphql.js";

interface ClassicRule {
  requiredApprovingReviewCount: number | null;
  requiresCodeOwnerReviews: boolean;
}

/** GitHub answers 403 for a private repository on the Free plan, and an older Enterprise Server answers 404. */
const UNREADABLE = [403, 404];

/**
 * Returns a branch's rules. A rule that we may not read counts as absent, and so does a required team that we may not
 * see.
 */
export async function readBranchRules(
  client: Client,
  repository: RepositoryName,
  branch: string,
): Promise<BranchRules> {
  const parameters = { ...restName(repository), branch, per_page: MAX_PAGE };
  const [rules = [], classic] = await Promise.all([
    unless(UNREADABLE, client.paginate(client.rest.repos.getBranchRules, parameters)),
    readClassicRule(client, repository, branch),
  ]);
  const rulesets = rules.flatMap((rule) => (rule.type === "pull_request" && rule.parameters) || []);
  const required = rulesets.flatMap((rule) => (rule as RequiredReviewers).required_reviewers ?? []);
  const slugs = await readTeamSlugs(client, repository.owner, new Set(required.map(({ reviewer }) => reviewer.id)));
  return {
    approvals: Math.max(
      classic?.requiredApprovingReviewCount ?? 0,
      ...rulesets.map((rule) => rule.required_approving_review_count),
    ),
    codeOwners: classic?.requiresCodeOwnerReviews === true || rulesets.some((rule) => rule.require_code_owner_review),
    lastPush: rulesets.some((rule) => rule.require_last_push_approval),
    teams: required.flatMap(({ reviewer, minimum_approvals, file_patterns }) => {
      const slug = slugs.get(reviewer.id);
      return slug === undefined ? [] : [{ slug, approvals: minimum_approvals, paths: file_patterns }];
    }),
  };
}

/** Octokit's types for this endpoint are older than the parameter. */
interface RequiredReviewers {
  required_reviewers?: { reviewer: { id: number }; minimum_approvals: number; file_patterns: string[] }[];
}

/**
 * Returns classic branch protection's rule, if there is one. It uses `refUpdateRule`, which anyone may read, since the
 * protection itself needs the `administration` permission.
 */
async function readClassicRule(
  client: Client,
  { owner, name }: RepositoryName,
  branch: string,
): Promise<ClassicRule | undefined> {
  type Answer = { repository: { ref: { refUpdateRule: ClassicRule | null } | null } | null };
  const text = `query($owner: String!, $name: String!, $ref: String!) {
    repository(owner: $owner, name: $name) {
      ref(qualifiedName: $ref) { refUpdateRule { requiredApprovingReviewCount requiresCodeOwnerReviews } }
    }
  }`;
  try {
    const answer = await unless(UNREADABLE, query<Answer>(client, text, { owner, name, ref: `refs/heads/${branch}` }));
    return answer?.repository?.ref?.refUpdateRule ?? undefined;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** A ruleset names a team only by its id. This lists the organisation's teams until it has found all of `ids`. */
async function readTeamSlugs(client: Client, org: string, ids: ReadonlySet<number>): Promise<Map<number, string>> {
  const slugs = new Map<number, string>();
  if (ids.size === 0) return slugs;
  const listing = client.paginate(client.rest.teams.list, { org, per_page: MAX_PAGE }, ({ data }, done) => {
    for (const { id, slug } of data) if (ids.has(id)) slugs.set(id, slug);
    if (slugs.size === ids.size) done();
    return [];
  });
  await unless(UNREADABLE, listing);
  return slugs;
}
