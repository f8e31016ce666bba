import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { tokenClient } from "../../src/github/client/token-client.js";
import { toDirectory } from "../../src/github/directory.js";
import { readPathHistory } from "../../src/github/path-history.js";
import { listCollaborators } from "../../src/github/people.js";
import { readPull } from "../../src/github/pulls/read-pull.js";
import { listTeams } from "../../src/github/teams.js";
import { startStandIn } from "../../stand-in/index.js";

/** A client whose GraphQL answers from the stand-in are reshaped as users have reported GitHub's to be. */
async function reshaped(reshape) {
  const github = await startStandIn({ validate: true });
  onTestFinished(() => github.close());
  github.createOrganization("acme", { owners: ["ana"] });
  const handle = github.createRepository("acme/api", { private: true });
  const client = tokenClient(github.apiUrl, github.personalToken("ana"));
  client.hook.after("request", (response, options) => options.query && reshape(response.data, options.query));
  return { github, client, handle, repository: { id: handle.id, owner: "acme", name: "api", private: true } };
}

it("never takes an answer that was cut off for an empty list", async () => {
  const server = createServer((_request, response) => {
    response.writeHead(200, { "content-type": "application/json", "content-length": 500 });
    response.write('[{"id":1,', () => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const client = tokenClient(`http://127.0.0.1:${server.address().port}`, "token");
  await expect(listCollaborators(client, { owner: "acme", name: "api" })).rejects.toThrow("cut off");
});

it("reads through REST the files of a diff that is too large for GraphQL, and calls them partial", async () => {
  const { client, handle, repository } = await reshaped(({ data }) =>
    Object.assign(data.repository.pullRequest, { files: null, changedFiles: 0 }),
  );
  const { number } = handle.openPull({ author: "ana", files: ["a.ts", "b.ts"] });
  expect((await readPull(client, repository, number)).snapshot).toMatchObject({
    files: ["a.ts", "b.ts"],
    filesPartial: true,
  });
});

it("reads a pull request whose commits GitHub cannot measure in time", async () => {
  const { client, handle, repository } = await reshaped((_answer, query) => {
    if (query.includes("changedFilesIfAvailable")) throw Object.assign(new Error("Timed out"), { status: 502 });
  });
  const { number } = handle.openPull({ author: "ana", files: ["a.ts"] });
  await expect(readPathHistory(client, repository, ["a.ts"])).rejects.toThrow("Timed out");
  expect((await readPull(client, repository, number)).snapshot.commits).toMatchObject([{ by: "ana", lines: 0 }]);
});

it("reads a pull request that has a team requested which the app may not see", async () => {
  const { client, handle, repository } = await reshaped((answer) => {
    answer.data.repository.pullRequest.reviewRequests.nodes.push({ requestedReviewer: null });
    answer.errors.push({
      type: "FORBIDDEN",
      message: "",
      path: ["repository", "pullRequest", "reviewRequests", "nodes", 1, "requestedReviewer"],
    });
  });
  const { number } = handle.openPull({ author: "ana", files: ["a.ts"], reviewers: ["bob"] });
  expect((await readPull(client, repository, number)).snapshot.requested).toEqual(["bob"]);
});

it("finds a team's access to a repository whose name is part of over a hundred others", async () => {
  const { github, client, repository } = await reshaped(() => {});
  const names = Array.from({ length: 120 }, (_, number) => github.createRepository(`acme/a${number}-api`).fullName);
  const repositories = Object.fromEntries([...names, "acme/api"].map((name) => [name, "write"]));
  github.organization("acme").createTeam("all", { repositories });
  const { teams } = toDirectory(repository, [], await listTeams(client, "acme", "api"));
  expect(teams).toMatchObject([{ slug: "all", canWrite: true }]);
});
