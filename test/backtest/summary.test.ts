import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { assess } from "../../src/backtest/assessment.js";
import { overviewOf } from "../../src/backtest/overview.js";
import { OBEYED_FIGURES } from "../../src/backtest/result.js";
import { runBacktest } from "../../src/backtest/run-backtest.js";
import { runObeyed } from "../../src/backtest/run-obeyed.js";
import { summarise } from "../../src/backtest/summary.js";
import { FIGURE_WORDS, verdictOf } from "../../src/backtest/verdict.js";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { acts, day, pull } from "../history/builders.js";
import { configOf } from "../policy/builders.js";

const TEAM = ["bob", "cy", "dee", "eve"];

/** A pull request a day, to api/ and web/ in turn. Bob reviews four in seven, and the others one each. */
const pulls = Array.from({ length: 270 }, (_, onDay) =>
  pull(onDay + 1, onDay, {
    files: [onDay % 2 ? "api/a.ts" : "web/w.ts"],
    reviews: acts(onDay + 0.5, TEAM[Math.max(0, (onDay % 7) - 3)]),
    closedAt: day(onDay + 2.9),
    merged: true,
  }),
);

const planOf = (yaml = "", fields = {}) => ({
  pulls,
  span: { from: day(91), to: day(270) },
  protocol: "replay",
  contestants: ["hypergraph", "most-active"].map((ranker) => ({ label: ranker, ranker })),
  config: configOf(yaml),
  ...fields,
});
const summaryOf = (plan, wasTrainedOn = false) => summarise(assess(plan), plan.config, wasTrainedOn);
const linesOf = ({ settings }) => settings.map(({ line }) => line);

describe("the verdict", () => {
  const REAL = {
    expertise: 80,
    depth: 60,
    strangers: 10,
    silent: 0,
    gini: 40,
    busiest: 30,
    atRisk: 20,
    expertiseMargin: 1,
  };
  const judge = (bot, rotation = { expertise: 50 }, pulls = 1000) =>
    verdictOf(
      { ...REAL, ...bot },
      { pulls, real: { figures: REAL } },
      { name: "a rotation", figures: { ...REAL, ...rotation } },
    );

  it.each([
    ["Worth installing", { expertise: 90, silent: 4 }],
    ["No clear gain", { expertise: 81, busiest: 28 }],
    ["A trade-off", { expertise: 90, busiest: 40 }],
    ["A trade-off", { expertise: 90, silent: 15 }],
    ["Not as configured", { expertise: 70 }],
    ["A rotation would do as well", { busiest: 20 }, { busiest: 10 }],
    ["No verdict", { expertise: 100, busiest: 10 }, undefined, 6],
  ])("is %s for %j", (headline, ...figures) => {
    expect(judge(...figures)).toMatchObject({ headline, isFavourable: headline === "Worth installing" });
  });

  it("names every figure that gets worse, and calls none better that is not", () => {
    const figures = fc.record(
      Object.fromEntries(OBEYED_FIGURES.map((name) => [name, fc.integer({ min: 0, max: 100 })])),
    );
    fc.assert(
      fc.property(figures, (bot) => {
        const said = (opening) =>
          judge(bot)
            .reasons.filter((reason) => opening.test(reason))
            .join();
        for (const name of OBEYED_FIGURES) {
          const gain = (bot[name] - REAL[name]) * (["expertise", "depth"].includes(name) ? 1 : -1);
          const words = `${FIGURE_WORDS[name].name} (${bot[name]}% against ${REAL[name]}%)`;
          expect(said(/^(Worse than your|Slightly worse)/).includes(words)).toBe(gain < 0);
          if (gain <= 2) expect(said(/^Better than your/)).not.toContain(words);
        }
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe("the summary", () => {
  it("advises the count that it simulated, quotes nothing for another, and owns up to training", () => {
    const [two, one] = ["count: 2", "count: 1"].map((yaml) => summaryOf(planOf(yaml), true));
    expect(linesOf(two)).toContain("count: 1");
    expect([two.verdict, two.accuracy, two.simulation]).toEqual([one.verdict, one.accuracy, one.simulation]);
    expect(two.verdict.reasons.at(-1)).toMatch(/trained on this repository/);
  });

  it("advises another spreadLoad where that avoids a loss, and gives the figures for it", () => {
    const summary = summaryOf(planOf("spreadLoad: 0"));
    expect(linesOf(summary)).toContain("spreadLoad: 1");
    expect(summary.simulation.bot.figures).toEqual(runObeyed(planOf("spreadLoad: 1")).rankers[0].figures);
    expect(summary.simulation.others.at(-1)).toMatchObject({ heading: "Bot at spreadLoad: 0" });
  });

  it("gives no verdict from six pull requests, and advises shadow mode", () => {
    const summary = summaryOf(planOf("", { span: { from: day(100), to: day(106) } }));
    expect([summary.verdict.headline, linesOf(summary)[0]]).toEqual(["No verdict", "mode: shadow"]);
  });

  it("compares with a rotation among the owners of the changed files", () => {
    const plan = planOf("", { codeowners: parseCodeowners("api/ @bob @cy @not-here-yet\nweb/ @dee\n") });
    const { others } = summaryOf(plan).simulation;
    expect(others[0].heading).toBe("Code owners in turn");
    expect(others[0].picks.slice(0, 6).flatMap(({ picked }) => picked)).toEqual([
      "bob",
      "dee",
      "cy",
      "dee",
      "bob",
      "dee",
    ]);
    const unknown = planOf("", { codeowners: parseCodeowners("* @acme/unknown\n") });
    expect(summaryOf(unknown).simulation.others[0].heading).toBe("Everyone in turn");
  });

  it("is the same whether or not the runs share their warm-up", () => {
    const areas = ["api", "web"].map((directory) => ({
      directory,
      files: ["a.ts", "b.ts", "c/d.ts"],
      people: TEAM.map((name) => `${directory}-${name}`),
    }));
    const plan = planOf("", {
      pulls: generateHistory({ areas, pulls: 200, days: 150, endsAt: day(150), seed: 1 }),
      span: { from: day(110), to: day(150) },
      contestants: [{ label: "blend", ranker: "blend" }],
    });
    expect(assess(plan)).toMatchObject({ replay: runBacktest(plan), obeyed: runObeyed(plan) });
  });
});

describe("a repository where the bot picks nobody", () => {
  const plans = { api: planOf(), broken: planOf("pool: [acme/payments]") };

  it("has no verdict and no figures", () => {
    const { verdict, simulation, settings } = summaryOf(plans.broken);
    expect([verdict.headline, simulation, settings]).toEqual(["No verdict", undefined, []]);
    expect(runBacktest(plans.broken).rankers[0].overall.busiestPicked).toBeNull();
  });

  it.each([
    ["the summary", (plan) => ({ result: runBacktest(plan), summary: summaryOf(plan) })],
    ["a replay", (plan) => ({ result: runBacktest(plan) })],
    ["a simulation", (plan) => ({ result: runObeyed(plan) })],
  ])("stays out of an organisation's total for %s", (_, run) => {
    const { headings, rows } = overviewOf(Object.entries(plans).map(([name, plan]) => ({ name, ...run(plan) })));
    const [api, broken, all] = rows.map(({ figures }) => figures[headings.findIndex((each) => /^Busiest/.test(each))]);
    expect([broken, all]).toEqual([undefined, expect.closeTo(api)]);
  });
});
