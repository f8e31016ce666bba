import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it } from "vitest";
import { useRig } from "../support/rig.js";

const rig = useRig();
const CROWD = Array.from({ length: 14 }, (_, number) => `guest${number}`);

function scratch(owner) {
  const { github } = rig();
  const organisation = github.createOrganization(owner, { owners: ["ana"], basePermission: "none" });
  const repository = github.createRepository(`${owner}/scratch`, {
    private: true,
    collaborators: ["bob", "cy", ...CROWD],
  });
  return { github, organisation, repository };
}

/** Runs the script against the stand-in, and follows its link to install the app. */
async function smoke(owner, options) {
  const { github } = rig();
  const tokens = { GITHUB_TOKEN: github.personalToken("ana"), REVIEWER_TOKEN: github.personalToken("bob") };
  const words = `run --silent smoke -- ${owner}/scratch --second cy ${options}`.split(" ");
  const child = spawn("npm", words, { env: { ...process.env, ...github.env, ...tokens } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
      if (String(text).includes("/installations/new")) github.install(owner);
    });
  }
  const [code] = await once(child, "close");
  await rig().settled();
  return { code, output };
}

it("takes a scratch repository through every step, reports what GitHub did, and cleans up", async () => {
  const { github, organisation, repository } = scratch("acme");
  organisation.createTeam("core", { members: ["bob"], repositories: { "acme/scratch": "write" } }).autoAssign();
  github.onAccessLoss("dropped");
  // The steps need bob, so he turns busy only once they are over.
  const probing = github.faults.hold({ route: "notifications" });
  probing.reached.then(() => github.user("bob").setBusy(true, undefined, "acme")).then(probing.release);
  const { code, output } = await smoke(
    "acme",
    `--pause 0.02 --team core --long --remove-access --crowd ${CROWD.join(" ")}`,
  );
  expect(
    output
      .replace(/installation \d+|http\S+/g, "…")
      .trim()
      .split("\n"),
  ).toEqual([
    "Install the app on the repository now: …",
    "ok         Installing: …",
    "ok         A request: bob was requested on #1, with a comment",
    "ok         A command: reroll put cy on #2",
    "ok         A decline: cy replaced bob on #3",
    "ok         Removing one's own request: cy replaced bob on #4",
    "observed   A second reviewer: asking for bob and cy gave bob, cy",
    "observed   More than 15 reviewers in all: 16 of 16 stand after two calls",
    "observed   A team's auto-assignment: the answer gave bob, and later bob stood",
    "observed   A mention added by an edit: it notified",
    "observed   Someone's pending review: the app is shown it",
    "observed   A busy status shown to the organisation only: the app does not see it",
    "observed   GraphQL's limit on files: 3000 of 3001 are listed",
    "observed   GraphQL's limit on commits: 251 of 251 are listed",
    "observed   Counting collaborators by pages: 17 counted, 17 listed",
    "observed   A request to someone who loses access: it is dropped",
  ]);
  expect(code).toBe(0);
  const { pulls, branches } = repository.state;
  expect([...pulls.values()].filter(({ closedAt }) => !closedAt)).toEqual([]);
  expect([...branches].map(([name, { tree }]) => [name, tree.size])).toEqual([["main", 0]]);
}, 180_000);

it("fails when the app does not act, and still reports on GitHub", async () => {
  const { github, repository } = scratch("quiet");
  repository.useFreePlan("replace");
  github.webhooks.drop({ rate: 1 });
  const { code, output } = await smoke("quiet", "--pause 0.02 --wait 1");
  expect(output).toMatch(/^FAILED +A request: no request for bob alone on #1/m);
  expect(output).toMatch(/^observed +A second reviewer: asking for bob and cy gave cy$/m);
  expect(output).toMatch(/^not tried +A team's auto-assignment: needs --team$/m);
  expect(code).toBe(1);
}, 90_000);

it("writes nothing to a repository that people work in", async () => {
  const { github, repository } = scratch("busy");
  repository.openPull({ author: "bob" });
  github.calls.length = 0;
  const { code, output } = await smoke("busy", "--wait 1");
  expect([code, output]).toEqual([1, expect.stringContaining("Name a scratch repository")]);
  expect(github.calls.filter(({ route }) => !/^GET|graphql/.test(route))).toEqual([]);
});
