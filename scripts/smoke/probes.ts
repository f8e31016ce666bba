/** What GitHub does not document. The app copes with each outcome that the stand-in can be set to give. */
import { countCollaborators } from "../../src/github/access.js";
import { unless } from "../../src/github/client/client.js";
import { type GraphqlPage, PAGE_INFO, query, readAll } from "../../src/github/client/graphql.js";
import { listBusy, listCollaborators } from "../../src/github/people.js";
import { namesIn, type Scratch } from "./scratch.js";

type Finding = { observed: string } | { needs: string };

const listed = (names: readonly string[] | undefined): string => (names ? names.join(", ") || "nobody" : "422");

/** Who stands requested in GitHub's answer to the app. Undefined if it refuses. */
async function request(
  scratch: Scratch,
  number: number,
  names: { reviewers: string[] } | { team_reviewers: string[] },
): Promise<string[] | undefined> {
  const { pulls } = (await scratch.asInstallation()).rest;
  const answer = await unless([422], pulls.requestReviewers({ ...scratch.where, pull_number: number, ...names }));
  return answer && namesIn(answer.data);
}

/** One of a pull request's lists, to its end, as the app is given it. */
async function readList<Node>(scratch: Scratch, number: number, list: string, field: string): Promise<Node[]> {
  const client = await scratch.asInstallation();
  const text = `query($owner: String!, $repo: String!, $number: Int!, $size: Int!, $after: String) {
    repository(owner: $owner, name: $repo) {
      pullRequest(number: $number) { page: ${list}(first: $size, after: $after) { ${PAGE_INFO} nodes { ${field} } } }
    }
  }`;
  type Answer = { repository: { pullRequest: { page: GraphqlPage<Node> | null } } };
  return readAll(
    async (after, size) =>
      (await query<Answer>(client, text, { ...scratch.where, number, size, after })).repository.pullRequest.page,
  );
}

export const PROBES: Record<string, (scratch: Scratch) => Promise<Finding>> = {
  async "A second reviewer"(scratch) {
    const { reviewer, options, facts } = scratch;
    const number = await scratch.openPull("two reviewers");
    const answer = await request(scratch, number, { reviewers: [reviewer.login, options.second] });
    const note = facts.private ? "" : " (the Free plan limits private repositories only)";
    return { observed: `asking for ${reviewer.login} and ${options.second} gave ${listed(answer)}${note}` };
  },

  async "More than 15 reviewers in all"(scratch) {
    const everyone = [scratch.reviewer.login, scratch.options.second, ...(scratch.options.crowd ?? [])];
    if (everyone.length < 16) return { needs: "--crowd with 14 collaborators" };
    const number = await scratch.openPull("16 reviewers");
    await request(scratch, number, { reviewers: everyone.slice(0, 15) });
    await request(scratch, number, { reviewers: everyone.slice(15, 16) });
    return { observed: `${(await scratch.requested(number)).length} of 16 stand after two calls` };
  },

  async "A team's auto-assignment"(scratch) {
    const { team } = scratch.options;
    if (!team) return { needs: "--team" };
    const number = await scratch.openPull("auto-assignment");
    const answer = await request(scratch, number, { team_reviewers: [team] });
    await scratch.watch(async () => !answer || (await scratch.requested(number)).some((name) => !name.startsWith("@")));
    return {
      observed: `the answer gave ${listed(answer)}, and later ${listed(await scratch.requested(number))} stood`,
    };
  },

  async "A mention added by an edit"(scratch) {
    const { where, reviewer } = scratch;
    const notifications = (): ReturnType<
      typeof reviewer.client.rest.activity.listRepoNotificationsForAuthenticatedUser
    > => reviewer.client.rest.activity.listRepoNotificationsForAuthenticatedUser({ ...where, all: true });
    if (!(await unless([403], notifications())))
      return { needs: "a classic REVIEWER_TOKEN with the notifications scope" };
    const number = await scratch.openPull("a mention");
    const { issues } = (await scratch.asInstallation()).rest;
    const { data } = await issues.createComment({ ...where, issue_number: number, body: "Nobody is mentioned." });
    await issues.updateComment({ ...where, comment_id: data.id, body: `Now @${reviewer.login} is.` });
    const notified = await scratch.watch(async () =>
      (await notifications()).data.some(
        ({ reason, subject }) => reason === "mention" && subject.url.endsWith(`/${number}`),
      ),
    );
    return { observed: notified ? "it notified" : `no notification in ${scratch.options.wait / 1000} s` };
  },

  async "Someone's pending review"(scratch) {
    const number = await scratch.openPull("a pending review");
    await scratch.reviewer.client.rest.pulls.createReview({ ...scratch.where, pull_number: number, body: "Unsent." });
    const reviews = await readList(scratch, number, "reviews", "state");
    return { observed: reviews.length > 0 ? "the app is shown it" : "the app is not shown it" };
  },

  async "A busy status shown to the organisation only"(scratch) {
    const { login, client } = scratch.reviewer;
    type Answer = { viewer: { status: { indicatesLimitedAvailability: boolean; organization: object | null } | null } };
    const text = "query { viewer { status { indicatesLimitedAvailability organization { id } } } }";
    const status = (await query<Answer>(client, text, {}).catch(() => undefined))?.viewer.status;
    if (!status?.indicatesLimitedAvailability || !status.organization) {
      return { needs: `${login} to set such a status, and REVIEWER_TOKEN to have read:org` };
    }
    const busy = await listBusy(await scratch.asInstallation(), [login], Date.now());
    return { observed: busy.length > 0 ? "the app sees it" : "the app does not see it" };
  },

  async "GraphQL's limit on files"(scratch) {
    const files = Object.fromEntries(Array.from({ length: 3_001 }, (_, position) => [`many/${position}.txt`, "x\n"]));
    const number = await scratch.openPull("3,001 files", [files]);
    return { observed: `${(await readList(scratch, number, "files", "path")).length} of 3001 are listed` };
  },

  async "GraphQL's limit on commits"(scratch) {
    if (!scratch.options.long) return { needs: "--long" };
    const commits = Array.from({ length: 251 }, (_, position) => ({ "smoke.txt": `${position}\n` }));
    const number = await scratch.openPull("251 commits", commits);
    return { observed: `${(await readList(scratch, number, "commits", "commit { oid }")).length} of 251 are listed` };
  },

  async "Counting collaborators by pages"(scratch) {
    const client = await scratch.asInstallation();
    const repository = { owner: scratch.where.owner, name: scratch.where.repo };
    const writers = (await listCollaborators(client, repository)).filter(({ access }) => access !== "read");
    return { observed: `${await countCollaborators(client, repository, "write")} counted, ${writers.length} listed` };
  },

  async "A request to someone who loses access"(scratch) {
    const { second, removeAccess } = scratch.options;
    if (!removeAccess) return { needs: "--remove-access" };
    const number = await scratch.openPull("lost access");
    await request(scratch, number, { reviewers: [second] });
    await scratch.admin.client.rest.repos.removeCollaborator({ ...scratch.where, username: second });
    const left = await listCollaborators(scratch.admin.client, {
      owner: scratch.where.owner,
      name: scratch.where.repo,
    });
    if (left.some(({ login }) => login.toLowerCase() === second.toLowerCase())) {
      return { needs: `${second} to have access as a direct collaborator only` };
    }
    const dropped = await scratch.watch(async () => (await scratch.requested(number)).length === 0);
    return { observed: dropped ? "it is dropped" : `it still stands after ${scratch.options.wait / 1000} s` };
  },
};
