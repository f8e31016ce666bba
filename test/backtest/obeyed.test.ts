import { describe, expect, it } from "vitest";
import { notesOnUnpicked } from "../../src/backtest/notes.js";
import { ObeyedWorld } from "../../src/backtest/obeyed-world.js";
import { replay, runBacktest } from "../../src/backtest/run-backtest.js";
import { runObeyed } from "../../src/backtest/run-obeyed.js";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { acts, day, pull } from "../history/builders.js";
import { configOf } from "../policy/builders.js";

const TEAM = ["bob", "cy", "dee", "eve"];
const POOL = `pool: [${TEAM}]`;

/** A pull request a day, open for three. Bob reviews five in eight, and the others one each. */
const history = (reviewerOn = (onDay) => TEAM[Math.max(0, (onDay % 8) - 4)]) =>
  Array.from({ length: 180 }, (_, onDay) =>
    pull(onDay + 1, onDay, {
      files: [`src/${onDay % 3}.ts`],
      reviews: acts(onDay + 0.5, reviewerOn(onDay)),
      closedAt: day(onDay + 2.9),
      merged: true,
    }),
  );

const trial = (yaml = "", fields = {}) => ({
  pulls: history(),
  span: { from: day(91), to: day(180) },
  protocol: "replay",
  contestants: [{ label: "hypergraph", ranker: "hypergraph" }],
  config: configOf(yaml),
  ...fields,
});

describe("the obeyed protocol", () => {
  it("fills each pull request's places, whatever skip and count say", () => {
    const { rankers, real, rotation } = runObeyed(trial(`${POOL}\ncount: 3\nskip: { authors: [author] }`));
    const [{ picks, figures }] = rankers;
    expect(picks.map(({ number }) => number)).toEqual(real.picks.map(({ number }) => number));
    expect(picks.every(({ picked }) => picked.length === 1 && TEAM.includes(picked[0]))).toBe(true);
    expect(rotation.figures.gini).toBeLessThanOrEqual(figures.gini);
    expect(figures.gini).toBeLessThan(real.figures.gini - 3);
  });

  it.each([2, 4, 5, 7, 11])(
    "adds nothing to a lead who had %i turns to each other's one, where none writes",
    (turns) => {
      const pulls = history((onDay) => TEAM[Math.max(0, (onDay % (turns + 3)) - turns + 1)]);
      const { rankers, real } = runObeyed(trial("", { pulls }));
      expect(rankers[0].figures.busiest).toBeLessThan(real.figures.busiest + 2);
    },
  );

  it("shows the chooser neither who will be silent nor who really reviewed", () => {
    const picksUntil = (lastDay, reviewerOn) =>
      runObeyed(trial("", { pulls: history(reviewerOn) })).rankers[0].picks.filter(
        ({ number }) => number <= lastDay + 1,
      );
    const inTurn = (onDay) => TEAM[onDay % 4];
    // All stay within a week of every pull request, so nobody's answers change.
    expect(picksUntil(170, (onDay) => inTurn(onDay < 95 ? onDay : onDay + 1))).toEqual(picksUntil(170, inTurn));
    // From day 120 only bob is there. The others' requests go unanswered from a week later, so the picks up to then match.
    const leaving = (onDay) => (onDay < 120 ? inTurn(onDay) : "bob");
    expect(picksUntil(124, leaving)).toEqual(picksUntil(124, inTurn));
    expect(picksUntil(170, leaving)).not.toEqual(picksUntil(170, inTurn));
  });

  it("picks the same people whoever turns out to be among the quarter's regular reviewers", () => {
    // Fay can be asked throughout, for a review before the span. Three reviews at its very end make her a regular.
    const run = (isInTeam) => {
      const pulls = history((onDay) => (onDay === 80 || (isInTeam && onDay >= 176) ? "fay" : TEAM[onDay % 4]));
      const settings = trial("", { pulls });
      const { regulars } = new ObeyedWorld(pulls, settings.span).simulated[100];
      return { regulars, picks: runObeyed(settings).rankers[0].picks.filter(({ number }) => number < 165) };
    };
    const [inside, outside] = [run(true), run(false)];
    expect([inside.regulars.has("fay"), outside.regulars.has("fay")]).toEqual([true, false]);
    expect(inside.picks).toEqual(outside.picks);
  });

  it("refuses a history without a team", () => {
    expect(() => runObeyed(trial("", { pulls: history((onDay) => `once-${onDay}`) }))).toThrow(
      /no regular reviewers to simulate/,
    );
  });
});

describe("a backtest under a config", () => {
  it("honours limits for its own picks", () => {
    // A review with no verdict recorded counts as an approval, which would free its reviewer at once.
    const pulls = history().map((each) => ({
      ...each,
      reviews: each.reviews.map((review) => ({ ...review, state: "commented" })),
    }));
    const [predictions] = replay(trial("count: 1\nspreadLoad: 0\nlimits: { default: 1 }", { pulls }));
    const picks = predictions.map(({ picked }) => picked[0]);
    expect(picks.slice(3)).not.toContain(undefined);
    picks.forEach((login, position) => {
      expect(picks.slice(position + 1, position + 3)).not.toContain(login);
    });
  });

  it("keeps past reviewers who have no access today, and uses GitHub's teams", () => {
    const teams = [{ slug: "payments", members: ["cy", "dee"], secret: false, canWrite: true }];
    const directory = { owner: "acme", teams, access: new Map([["cy", "write"]]) };
    const [predictions] = replay(trial("pool: [acme/payments]", { directory }));
    expect(predictions.at(-1).picked.toSorted()).toEqual(["cy", "dee"]);
  });

  it("says why it picked nobody", () => {
    const nobody = trial("pool: [acme/payments]");
    expect(notesOnUnpicked(runBacktest(nobody))).toEqual([expect.stringMatching(/89 of 89.*left nobody to pick/)]);
    expect(notesOnUnpicked(runObeyed(nobody))).toEqual([expect.stringMatching(/89 of 89 reviewers.*left nobody/)]);
    const owned = runBacktest(trial("", { codeowners: parseCodeowners("* @bob @cy") }));
    expect(notesOnUnpicked(owned)).toEqual([expect.stringMatching(/89 of 89.*code owners/)]);
    expect(owned.rankers[0].overall.top1).toBeGreaterThan(50);
    expect(notesOnUnpicked(runBacktest(trial()))).toEqual([]);
  });
});
