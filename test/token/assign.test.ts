import { expect, it } from "vitest";
import { changes, startScene } from "./scene.js";

const assign = (pull, ...more) => ["assign", "acme/api", "--pr", `#${pull.number}`, ...more];

it.each(["", "comment: false"])("acts once with a person's token, even after a removal, with %j", async (config) => {
  const { open, cli, writes } = await startScene({ config: `assign: { author: true }\n${config}` });
  const pull = open({ reviewers: ["fay"] });
  const { status, stdout } = await cli(assign(pull));
  expect([status, pull.requested, pull.assignees]).toEqual([0, ["fay", "bob"], ["ana"]]);
  expect(stdout).toContain("Requested bob on #13.");
  expect(pull.comments).toHaveLength(config ? 0 : 1);
  const before = writes();
  expect((await cli(assign(pull))).stdout).toMatch(/^Nothing to do for #13/);
  pull.removeRequest("bob", "cy");
  await cli(assign(pull));
  expect(writes()).toBe(before);
});

it("prints the plan with --dry-run, and then does just that", async () => {
  const { open, cli, writes } = await startScene();
  const pull = open();
  const plan = await cli(assign(pull, "--dry-run"));
  expect(plan.stdout).toMatch(/^Would request bob, cy on #13\.\nWould write a comment.*Asked to review/s);
  expect(writes()).toBe(0);
  await cli(assign(pull));
  expect(pull.comments[0].body).toContain(plan.stdout.split("\n").slice(3).join("\n").trim());
});

it("waits for code owners whose requests trail the opening", async () => {
  const { github, open, cli, clock } = await startScene({ files: { CODEOWNERS: "* @dee @fay" } });
  clock.lag = 4_000;
  github.trailCodeOwners(2_500);
  const pull = open();
  await cli(assign(pull));
  await github.settled();
  expect(pull.requested).toEqual(["dee", "fay"]);
});

it("says what is wrong with the pull request or the token, and writes nothing", async () => {
  const { github, open, cli } = await startScene();
  const pull = open();
  const cases = [
    [["assign", "acme/api", "--pr", "99"], {}, "has no pull request #99"],
    [["assign", "acme/api", "--pr", "x"], {}, "Expected a pull request's number"],
    [assign(pull), { GITHUB_TOKEN: github.personalToken("stranger") }, "may not write"],
    [assign(pull), { GITHUB_TOKEN: github.workflowToken("acme/api", { readOnly: true }) }, "may not write"],
  ];
  for (const [words, env, message] of cases) {
    expect(await cli(words, { env })).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  }
  pull.close();
  expect((await cli(assign(pull))).stdout).toContain("it is closed");
  expect([pull.requested, pull.comments]).toEqual([[], []]);
});

it("does not take its own comments for the token owner's knowledge", async () => {
  const scores = async (comments) => {
    const history = changes(["api/a.ts"], { bob: 12, cy: 6, fay: 1 }).map((pull) => ({
      ...pull,
      requests: [{ by: "fay", reviewer: "bob", at: pull.createdAt }],
      comments: comments ? [{ by: "fay", at: pull.createdAt + comments }] : [],
    }));
    const { github, cli } = await startScene({ history });
    const words = ["suggest", "acme/api", "--author", "ana", "--files", "api/a.ts", "--json"];
    const { stdout } = await cli(words, { env: { GITHUB_TOKEN: github.personalToken("fay") } });
    return JSON.parse(stdout).ranked.find(({ login }) => login === "fay").score;
  };
  const [none, byBot, byHand] = await Promise.all([0, 2_000, 600_000].map(scores));
  expect(byBot).toBeCloseTo(none, 4);
  expect(byHand).toBeGreaterThan(none);
});
