import { describe, expect, it } from "vitest";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { decide } from "../../src/policy/decide.js";
import { inputOf, NOW, pull, team } from "./builders.js";

function queryOf(facts) {
  const input = inputOf(facts);
  decide(input);
  expect(input.ranker.queries).toHaveLength(1);
  return input.ranker.queries[0];
}

describe("the files that the ranker sees", () => {
  const filesOf = (files, facts = {}) => queryOf({ change: { files }, ...facts }).pull.files;

  it("drops ignored files unless nothing else is left", () => {
    expect(filesOf(["a.ts", "web/package-lock.json", "gen/b.ts"], { yaml: "ignoreFiles: ./gen/" })).toEqual(["a.ts"]);
    expect(filesOf(["yarn.lock"])).toEqual(["yarn.lock"]);
    expect(filesOf(["a.ts", "yarn.lock", "go.sum"], { yaml: 'ignoreFiles: "!go.sum"' })).toEqual(["a.ts", "go.sum"]);
  });

  it("follows a file back through merged renames, even in a circle", () => {
    const move = (number, from, to, facts) =>
      pull(number, { files: [to], renames: [{ from, to }], merged: true, closedAt: NOW - 1, ...facts });
    const history = [
      move(1, "a", "b"),
      move(2, "b", "a"),
      move(3, "b", "c"),
      move(4, "x", "c", { merged: false }),
      move(5, "y", "c", { closedAt: NOW }),
    ];
    expect(queryOf({ history, change: { files: ["d"], renames: [{ from: "c", to: "d" }] } }).pull.files).toEqual([
      "d",
      "c",
      "b",
      "a",
    ]);
  });
});

describe("context", () => {
  const codeowners = parseCodeowners(
    "* @gus\n/api/ @BOB @acme/Backend @acme/readers @acme/hidden @fay @gone Eve@example.com",
  );
  const yaml =
    "modules: { billing: [/api/billing/], wide: [billing/] }\nteams: { own: [bob] }\nlocations: { BOB: Oslo }";

  it("expands the code owners whom GitHub would accept", () => {
    const teams = [
      team("backend", ["cy"]),
      team("readers", ["dee"], { canWrite: false }),
      team("hidden", ["gus"], { secret: true }),
    ];
    const { directory } = inputOf({ teams, access: { fay: "read", cy: "maintain" } }).situation;
    const { context } = queryOf({
      yaml,
      codeowners,
      directory: { ...directory, emails: new Map([["eve@example.com", "eve"]]) },
    });
    expect(context.ownersOf("api/a.ts")).toEqual(["Bob", "cy", "eve"]);
    expect(context.maintainers).toEqual(new Set(["cy"]));
    expect(context.teams.get("own")).toEqual(["Bob"]);
    expect(context.locations).toEqual(new Map([["Bob", "Oslo"]]));
  });

  it("takes modules from config, then CODEOWNERS, through one function that rankers can cache by", () => {
    const { moduleOf } = queryOf({ yaml, codeowners }).context;
    expect(["api/billing/a", "web/billing/a", "api/a", "web/a"].map(moduleOf)).toEqual([
      "billing",
      "wide",
      "/api/",
      undefined,
    ]);
    expect(queryOf({ yaml, codeowners }).context.moduleOf).toBe(moduleOf);
  });
});
