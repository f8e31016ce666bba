import { Octokit } from "@octokit/rest";
import { expect, it, onTestFinished } from "vitest";
import { startStandIn } from "../../stand-in/index.js";

it("gives a workflow's token the limits of GITHUB_TOKEN", async () => {
  const github = await startStandIn();
  onTestFinished(() => github.close());
  github.createOrganization("acme", { members: ["ana"] }).createTeam("core", { members: ["ana"] });
  const pull = github.createRepository("acme/api", { private: true }).openPull({ author: "ana", files: ["a.ts"] });
  github.createRepository("acme/other", { private: true });
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const clientOf = (options) =>
    new Octokit({ baseUrl: github.apiUrl, auth: github.workflowToken("acme/api", options), log });
  const client = clientOf({});
  const comment = { owner: "acme", repo: "api", issue_number: pull.number, body: "Hello" };

  const { data, headers } = await client.rest.issues.createComment(comment);
  expect([data.user.login, headers["x-ratelimit-limit"]]).toEqual(["github-actions[bot]", "1000"]);
  await expect(clientOf({ readOnly: true }).rest.issues.createComment(comment)).rejects.toMatchObject({ status: 403 });
  await expect(client.rest.users.getAuthenticated()).rejects.toMatchObject({ status: 403 });
  await expect(client.rest.repos.get({ owner: "acme", repo: "other" })).rejects.toMatchObject({ status: 404 });
  await expect(
    client.graphql(`{ organization(login: "acme") { teams(first: 1) { nodes { slug } } } }`),
  ).rejects.toThrow("not accessible");
  expect(github.violations).toEqual([]);
});
