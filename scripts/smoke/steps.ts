/** What the app or the Action must do. Each step resolves to what it saw, or throws. */
import { listCollaborators } from "../../src/github/people.js";
import type { Scratch } from "./scratch.js";
import { readmeWorkflows } from "./workflows.js";

async function expectSoon<Found>(
  scratch: Scratch,
  what: string,
  look: () => Promise<Found | undefined | false>,
): Promise<Found> {
  const found = await scratch.watch(look);
  if (found) return found;
  const { wait, action } = scratch.options;
  const advice = action
    ? "Read the runs in the repository's Actions tab."
    : "Run `reviewgraph doctor`, and read the app's log.";
  throw new Error(`no ${what} in ${wait / 1000} s. ${advice}`);
}

function expectOnly(scratch: Scratch, number: number, login: string): Promise<true> {
  const look = async (): Promise<boolean> => (await scratch.requested(number)).join() === login.toLowerCase();
  return expectSoon<true>(scratch, `request for ${login} alone on #${number}`, look);
}

/** The pool holds one person at first, so that the pick is known, and then one more to take their place. */
async function openForReviewer(scratch: Scratch, purpose: string): Promise<number> {
  const { reviewer, options } = scratch;
  const config = { mode: "request", count: 1, comment: true };
  await scratch.setConfig({ ...config, pool: [reviewer.login] });
  const number = await scratch.openPull(purpose);
  await expectOnly(scratch, number, reviewer.login);
  await expectSoon(scratch, `comment on #${number}`, () => hasBotComment(scratch, number));
  await scratch.setConfig({ ...config, pool: [reviewer.login, options.second] });
  return number;
}

async function hasBotComment(scratch: Scratch, number: number): Promise<boolean> {
  const { data } = await scratch.admin.client.rest.issues.listComments({ ...scratch.where, issue_number: number });
  return data.some(({ user, performed_via_github_app: app }) =>
    scratch.options.action ? user?.login === "github-actions[bot]" : app?.id === scratch.app.id,
  );
}

export const STEPS: Record<string, (scratch: Scratch) => Promise<string>> = {
  async Installing(scratch) {
    const { action } = scratch.options;
    if (action) {
      await scratch.addFiles(readmeWorkflows(action));
      return `the README's workflows, with ${action}`;
    }
    if (!(await scratch.findInstallation())) {
      const { data } = await (await scratch.app.asApp()).rest.apps.getAuthenticated();
      console.log(`Install the app on the repository now: ${data?.html_url}/installations/new`);
    }
    return `installation ${await expectSoon(scratch, "installation", () => scratch.findInstallation())}`;
  },

  async "A request"(scratch) {
    const number = await openForReviewer(scratch, "a request");
    return `${scratch.reviewer.login} was requested on #${number}, with a comment`;
  },

  async "A command"(scratch) {
    const { where, admin, options } = scratch;
    const number = await openForReviewer(scratch, "a command");
    await admin.client.rest.issues.createComment({ ...where, issue_number: number, body: "/suggest-reviewers reroll" });
    await expectOnly(scratch, number, options.second);
    return `reroll put ${options.second} on #${number}`;
  },

  async "A decline"(scratch) {
    const { where, reviewer, options } = scratch;
    const number = await openForReviewer(scratch, "a decline");
    await reviewer.client.rest.issues.createComment({
      ...where,
      issue_number: number,
      body: "/suggest-reviewers decline",
    });
    await expectOnly(scratch, number, options.second);
    return `${options.second} replaced ${reviewer.login} on #${number}`;
  },

  async "Removing one's own request"(scratch) {
    const { where, reviewer, options } = scratch;
    const number = await openForReviewer(scratch, "removing a request");
    await reviewer.client.rest.pulls.removeRequestedReviewers({
      ...where,
      pull_number: number,
      reviewers: [reviewer.login],
    });
    await expectOnly(scratch, number, options.second);
    return `${options.second} replaced ${reviewer.login} on #${number}`;
  },
};

/** Returns what the steps cannot show about the Action in this repository, each with what it would need. */
export async function untriedForAction({ admin, reviewer, where, facts }: Scratch): Promise<[string, string][]> {
  const direct = await listCollaborators(
    admin.client,
    { owner: where.owner, name: where.repo },
    { affiliation: "direct" },
  );
  const untried: [string, string][] = [];
  if (facts.private) untried.push(["GitHub's policy on triggers", "a public repository"]);
  if (direct.some(({ login }) => login === reviewer.login))
    untried.push(["Access through a team", `${reviewer.login} to have access only through a team`]);
  return untried;
}
