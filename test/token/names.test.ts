import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { changes, startScene, WRITERS } from "./scene.js";

it("counts jean-bot's reviews once the config names him, and says which login matches nobody", async () => {
  const config = "count: 1\nspreadLoad: 0\nranker: most-active\npool: [jean-bot, cy, bobb]";
  const history = changes(["api/a.ts"], { "jean-bot": 12, cy: 5, bob: 1 });
  const { cli, folder } = await startScene({ config, history, people: [...WRITERS, "jean-bot"] });
  writeFileSync(join(folder, "config.yml"), config);
  await cli(["export", "acme/api", "api.jsonl"]);
  for (const source of [["acme/api"], ["api.jsonl", "--config", "config.yml"]]) {
    const { stdout } = await cli(["suggest", ...source, "--json", "--author", "ana", "--files", "api/a.ts"]);
    const { ranked, picked, warnings } = JSON.parse(stdout);
    expect([picked, ranked[0].reasons[0]]).toEqual([["jean-bot"], expect.stringContaining("reviewed 12")]);
    expect(warnings).toEqual([expect.stringMatching(/bobb.*Did you mean bob/)]);

    const backtest = await cli(["backtest", ...source, "--ranker", "most-active", "--predictions", "said.jsonl"]);
    const said = readFileSync(join(folder, "said.jsonl"), "utf8").trim().split("\n");
    expect(JSON.parse(said.at(-1)).picked).toEqual(["jean-bot"]);
    expect(backtest.stdout + backtest.stderr).toContain("bobb");
  }
});
