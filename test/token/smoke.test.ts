import { execFile } from "node:child_process";
import { expect, it } from "vitest";
import { runAction, startScene } from "./scene.js";

/** Runs `npm run smoke -- --action` on a scratch repository, where `runs` says whether jobs find a runner. */
async function smoke({ runs, wait, ...options }) {
  const { github, organisation, env, folder } = await startScene();
  const repository = github.createRepository("acme/scratch", options);
  organisation.addMember("ana", "admin");
  organisation.createTeam("developers", { members: ["bob", "cy"], repositories: { "acme/scratch": "write" } });
  github.workflows.useRunner((job) => runs && runAction(github, job.repository, job, { cache: folder }));
  const words = `run --silent smoke -- acme/scratch --second cy --action acme/reviewgraph@v0 --pause 0.1 --wait ${wait}`;
  const variables = { ...process.env, ...env, REVIEWER_TOKEN: github.personalToken("bob") };
  const [code, output] = await new Promise((done) =>
    execFile("npm", words.split(" "), { env: variables }, (error, out, err) => done([error?.code ?? 0, out + err])),
  );
  await github.workflows.settled();
  expect(repository.state.branches.get("main").tree.size).toBe(0);
  return [code, ...output.trim().split("\n")];
}

it("takes the Action through every step, in a public repository whose reviewers have access through a team", async () => {
  expect(await smoke({ runs: true, wait: 60 })).toEqual([
    0,
    "ok         Installing: the README's workflows, with acme/reviewgraph@v0",
    "ok         A request: bob was requested on #1, with a comment",
    "ok         A command: reroll put cy on #2",
    "ok         A decline: cy replaced bob on #3",
    "ok         Removing one's own request: cy replaced bob on #4",
  ]);
}, 120_000);

it("fails when no run asks anybody, and says what the repository cannot show", async () => {
  expect(await smoke({ runs: false, wait: 0, private: true, collaborators: ["bob"] })).toEqual([
    1,
    expect.stringMatching(/^ok +Installing/),
    expect.stringMatching(/^FAILED +A request: no request for bob.*Actions tab/),
    "not tried  GitHub's policy on triggers: needs a public repository",
    "not tried  Access through a team: needs bob to have access only through a team",
  ]);
}, 60_000);
