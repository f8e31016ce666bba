import { describe, expect, it } from "vitest";
import { frequencies } from "../../src/backtest/frequencies.js";
import { DAY, HOUR } from "../../src/history/time.js";
import { decide } from "../../src/policy/decide.js";
import { gini } from "../../src/policy/gini.js";
import { botRequests, OfflineWorld } from "../../src/policy/offline-world.js";
import { createRanker } from "../../src/ranking/create-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { configOf, NOW, pull } from "./builders.js";

const AREAS = ["api", "web", "db", "ops"];
const PER_DAY = 2;
const people = (count) => Array.from({ length: count }, (_, nth) => `dev${nth}`);

/**
 * A team whose members each work mostly in one area, and where two people did all the reviews for two months. Then the
 * bot is installed and obeyed for six. Gives each of its decisions, with the month.
 */
function obey({ yaml, team = people(12), joining = [], idle = {}, elsewhere, seniors = () => team.slice(0, 2) }) {
  let seed = 7;
  const random = (count) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % count;
  };
  const config = configOf(yaml);
  const index = new HistoryIndex();
  const access = new Map([...[...team, ...joining].map((login) => [login, "write"]), ...Object.entries(idle)]);
  const [world, ranker] = [new OfflineWorld(index, { config, directory: { access } }), createRanker("blend", index)];
  const decisions = [];
  for (let number = 1; number <= 240 * PER_DAY; number++) {
    const month = Math.ceil(number / PER_DAY / 30) - 2;
    const authors = month >= 4 ? [...team, ...joining] : team;
    const seat = random(authors.length);
    const area = AREAS[random(4) > 0 ? seat % 4 : random(4)];
    const files = [...new Set([random(8), random(8)])].map((nth) => `${area}/${nth}.ts`);
    const createdAt = NOW + (number * DAY) / PER_DAY;
    const opened = pull(number, { author: authors[seat], createdAt, files });
    let reviewers = seniors(area).filter((login) => login !== opened.author);
    reviewers = reviewers.length > 0 ? [reviewers[random(reviewers.length)]] : [];
    if (month > 0) {
      const situation = { ...world.situation(opened, createdAt), elsewhere };
      const { picks } = decide({ index, ranker, config, situation, evidence: false });
      reviewers = picks.map(({ login }) => login);
      decisions.push({ month, area, picks, reviewers });
    }
    const reviews = reviewers.map((by) => ({ by, at: createdAt + HOUR, state: "approved" }));
    const requests = month > 0 ? botRequests(opened, reviewers) : [];
    index.upsert({ ...opened, reviews, requests, merged: true, closedAt: createdAt + 2 * HOUR });
  }
  return decisions;
}

function requestsFrom(firstMonth, decisions) {
  const counts = frequencies(
    decisions.filter(({ month }) => month >= firstMonth).flatMap(({ reviewers }) => reviewers),
  );
  return (login) => counts.get(login) ?? 0;
}

describe("in its sixth month", () => {
  it.each([1, 2])("the bot asks all of a team of twelve, with count: %i", (count) => {
    const decisions = obey({ yaml: `count: ${count}` });
    const [lastMonth, lastQuarter] = [6, 4].map((month) => people(12).map(requestsFrom(month, decisions)));
    const [most, second] = lastQuarter.toSorted((first, other) => other - first);
    expect(Math.min(...lastMonth)).toBeGreaterThan(0);
    expect((most + second) / (90 * PER_DAY * count)).toBeLessThan(1 / 3);
    expect(gini(lastQuarter)).toBeLessThan(0.29);
  });

  it("a share scales a person's part", () => {
    const asked = requestsFrom(4, obey({ yaml: "count: 1\npeople: { dev0: { share: 0.5 }, dev5: { share: 2 } }" }));
    const usual = (90 * PER_DAY) / 12.5;
    expect(asked("dev0") / usual).toSatisfy((part) => part > 0.3 && part < 0.7);
    expect(asked("dev5") / usual).toSatisfy((part) => part > 1.5 && part < 2.5);
  });

  const outsiders = {
    idle: {
      owner: "maintain",
      ios: "write",
      ...Object.fromEntries(people(40).map((login) => [`far-${login}`, "write"])),
    },
    elsewhere: new Map([["ios", { openAuthored: 1, openReviewing: 0, recentReviews: 50, recentReviewsOfAuthor: 0 }]]),
  };

  it("a small repository in a large organisation keeps to its own people, and takes in a newcomer", () => {
    const decisions = obey({ yaml: "learner: true", team: people(3), joining: ["nia"], ...outsiders });
    expect(new Set(decisions.flatMap(({ reviewers }) => reviewers))).toEqual(new Set([...people(3), "nia"]));
    expect(requestsFrom(6, decisions)("nia")).toBeGreaterThan(10);
  });

  it("someone who is learning joins a fair part of those paths' reviews, and never alone", () => {
    const yaml = "count: 1\npeople: { nia: { learning: [api/, web/] } }";
    const decisions = obey({ yaml, team: people(6), idle: { nia: "write" } });
    const joined = decisions.filter(({ reviewers }) => reviewers.includes("nia"));
    expect(joined.every(({ area, reviewers }) => ["api", "web"].includes(area) && reviewers.length === 2)).toBe(true);
    expect(requestsFrom(4, decisions)("nia") / ((90 * PER_DAY) / 6)).toSatisfy((part) => part > 0.7 && part < 1.3);
  });

  it("learner: true has reached a new hire who has yet to write anything", () => {
    const seniors = (area) => [`dev${AREAS.indexOf(area)}`];
    const decisions = obey({ yaml: "count: 1\nlearner: true", team: people(4), idle: { nia: "write" }, seniors });
    expect(requestsFrom(1, decisions.slice(0, 90))("nia")).toBeGreaterThan(3);
  });
});
