import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { generateHistory } from "../../demo/generate-history.js";
import { changeTimes, pullAsOf } from "../../src/history/as-of.js";
import { cleanPull } from "../../src/history/clean.js";
import { readRawHistory } from "../../src/history/history-file.js";
import { DAY, HOUR } from "../../src/history/time.js";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { loadConfig } from "../../src/policy/config/load.js";
import { decide } from "../../src/policy/decide.js";
import { OfflineWorld } from "../../src/policy/offline-world.js";
import { createRanker } from "../../src/ranking/create-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { listDecisions } from "../../src/store/decisions.js";
import { run, scratchFolder } from "../cli/spawn.js";
import { useRig } from "../support/rig.js";
import { CONFIG, pullEvent, runAction } from "./scene.js";

const PEOPLE = ["ana", "bob", "cy", "dee", "eli", "fay", "gus"];
const AREAS = [
  { directory: "api", files: ["a.ts", "b.ts", "c.ts"], people: PEOPLE.slice(0, 5) },
  { directory: "web", files: ["w.ts", "x.ts"], people: PEOPLE.slice(3) },
];
const person = fc.constantFrom(...PEOPLE);
const worlds = fc.record({
  seed: fc.nat(),
  // Below fifty reviewed ones, the live engine also reads commits, which a history file does not have.
  pulls: fc.integer({ min: 60, max: 90 }),
  days: fc.constantFrom(40, 300, 900),
  stillOpen: fc.integer({ min: 0, max: 6 }),
  author: person,
  files: fc.subarray(["api/a.ts", "api/c.ts", "web/x.ts", "api/new.ts"], { minLength: 1 }),
  owner: fc.option(person),
  config: fc.record(
    {
      count: fc.integer({ min: 1, max: 3 }),
      spreadLoad: fc.constantFrom(0, 1, 3),
      ranker: fc.constantFrom("blend", "blend", "hypergraph"),
      exclude: fc.tuple(person),
      limits: fc.constant({ default: 2 }),
      rules: fc.tuple(
        fc.record({ paths: fc.constant(["web/"]), reviewers: fc.uniqueArray(person, { minLength: 2, maxLength: 3 }) }),
      ),
    },
    { requiredKeys: [] },
  ),
});

/** People were asked at the opening, and the newest pull requests are still waiting for them. */
function historyOf({ seed, pulls, days, stillOpen }, now) {
  return generateHistory({ areas: AREAS, pulls, days, endsAt: now - DAY, seed }).map((pull) => ({
    ...pull,
    requests: pull.reviews.map(({ by }) => ({ by: pull.author, reviewer: by, at: pull.createdAt })),
    ...(pull.number > pulls - stillOpen && {
      reviews: [],
      reviewComments: [],
      closedAt: undefined,
      merged: undefined,
      mergedBy: undefined,
    }),
  }));
}

const rig = useRig({ startAt: Date.now() - HOUR });

const sampled = fc.sample(worlds, { seed: 11, numRuns: Number(process.env.WORLDS ?? 6) });
/** What the pull request says of itself, besides its files. */
const SPECIAL_PULLS = [
  { coAuthors: ["bob", "cy"], title: "Revert it", body: "Reverts #40" },
  { author: "acme-agent[bot]", reviewers: ["dee"], labels: ["hotfix"] },
];
const specialConfig = {
  agents: ["acme-agent[bot]"],
  urgent: { labels: ["hotfix"] },
  limits: { default: 1 },
};
const special = SPECIAL_PULLS.map((fields) => ({ ...sampled[0], owner: null, config: specialConfig, fields }));

it.each([...sampled, ...special].map((world, position) => [position, world]))(
  "picks the same people in world %i through webhooks, through the Action and from the exported file",
  async (position, world) => {
    const { github, clock, app, settled } = rig();
    const name = `acme${position}/api`;
    const config = stringify(world.config);
    const codeowners = world.owner ? `api/ @${world.owner}` : "";
    // Late enough for the Action not to wait for other requests, and too little earlier to move a score.
    clock.now = Math.floor(Date.now() / 1000) * 1000 - 10_000;
    github.createOrganization(`acme${position}`, { members: PEOPLE });
    const files = { [CONFIG]: config, ...(codeowners && { CODEOWNERS: codeowners }) };
    const repository = github.createRepository(name, { collaborators: PEOPLE, files });
    github.importHistory(repository, historyOf(world, clock.now));
    github.install(`acme${position}`);
    await settled();

    github.webhooks.hold();
    const pull = repository.openPull({
      author: world.author,
      files: world.files,
      title: "Fix api/a.ts",
      ...world.fields,
    });
    const cwd = scratchFolder();
    const { GHE_HOST, GHE_PROTOCOL } = github.env;
    const env = { GHE_HOST, GHE_PROTOCOL, XDG_CACHE_HOME: cwd, GITHUB_TOKEN: github.personalToken("ana") };
    const { outputs } = await runAction(github, name, pullEvent(pull), { env: { INPUT_DRY_RUN: "true" } });
    await run(["export", name, "history.jsonl"], { cwd, env });
    const suggested = JSON.parse(
      (await run(["suggest", name, "--pr", `${pull.number}`, "--json"], { cwd, env })).stdout,
    );
    github.webhooks.release();
    await settled();
    const [{ decision }] = await listDecisions(app.services.database.sql, {
      repositoryId: repository.id,
      number: pull.number,
    });
    const byApp = decision.picks.map(({ login }) => login);

    const exported = (await readRawHistory(join(cwd, "history.jsonl"))).map(cleanPull);
    const opened = exported.at(-1);
    const at = changeTimes(opened).at(-1) + 1;
    const index = new HistoryIndex(
      exported.filter(({ createdAt }) => createdAt > at - 730 * DAY).map((each) => pullAsOf(each, at)),
    );
    const settings = {
      config: loadConfig({ repository: config }).config,
      codeowners: codeowners ? parseCodeowners(codeowners) : undefined,
    };
    const situation = new OfflineWorld(index, settings).situation(pullAsOf(opened, at), at);
    const fromFile = decide({ ...settings, index, ranker: createRanker(settings.config.ranker, index), situation });
    expect({ action: outputs.reviewers, file: fromFile.picks.map(({ login }) => login) }).toEqual({
      action: byApp,
      file: byApp,
    });
    // Picks can agree by luck while the facts behind them do not. Scores cannot.
    expect(suggested.picked).toEqual(byApp);
    for (const { login, score } of suggested.ranked) {
      const scores = [decision, fromFile].map(
        ({ candidates }) => candidates.find((each) => each.login === login).score,
      );
      expect(scores).toEqual([expect.closeTo(score, 3), expect.closeTo(score, 3)]);
    }
  },
);
