import { expect, it, onTestFinished } from "vitest";
import { tokenClient } from "../../src/github/client/token-client.js";
import { listFiles } from "../../src/github/tree.js";
import { startStandIn } from "../../stand-in/index.js";

it("lists every file of a tree that GitHub cuts short", async () => {
  const github = await startStandIn();
  onTestFinished(() => github.close());
  // Each path adds 20 entries to the tree, which is cut at 100,000.
  const paths = Array.from({ length: 5_002 }, (_, position) => `half-${position % 2}/${position}/${"a/".repeat(18)}f`);
  paths.push("README.md");
  github.createRepository("ana/huge", { files: Object.fromEntries(paths.map((path) => [path, ""])) });
  const client = tokenClient(github.apiUrl, github.personalToken("ana"));
  expect((await listFiles(client, { owner: "ana", name: "huge" }, "main"))?.sort()).toEqual(paths.sort());
  expect(github.calls.filter(({ route }) => route.includes("git/trees"))).toHaveLength(4);
});
