import { afterAll, beforeAll, expect, it } from "vitest";
import { type StandIn, startStandIn } from "../../stand-in/index.js";
import { START } from "../support/rig.js";
import { playOnEngine } from "./engine-driver.js";
import { seedsToTell, storyFrom } from "./generate.js";
import { withoutMishaps } from "./play.js";

const NO_TIME_LIMIT = 0;
const clock = { now: START };
let github: StandIn;
beforeAll(async () => {
  github = await startStandIn({ clock: () => clock.now });
});
afterAll(() => github.close());

function tell(story) {
  clock.now = START;
  return playOnEngine(story, { github, clock });
}

it("keeps its promises in every story", { timeout: NO_TIME_LIMIT }, async () => {
  const seen = new Set<string>();
  for (const seed of seedsToTell(70)) for (const situation in (await tell(storyFrom(seed))).seen) seen.add(situation);

  if (process.env.STORY) return;
  expect([...seen].sort()).toEqual([
    "can merge",
    "declined",
    "handed over",
    "lacks an approval of the last push",
    "left",
    "no longer needed",
    "picked",
    "reached the extra requests of a day",
    "reminded",
    "replaced for silence",
    "requested again",
    "rerolled",
    "short of reviewers",
    "the author's turn",
    "told the author",
  ]);
});

it("does the same whichever deliveries are lost and whichever writes fail", { timeout: NO_TIME_LIMIT }, async () => {
  for (const seed of seedsToTell(10)) {
    const story = storyFrom(seed);
    expect((await tell(story)).told, `Story ${seed}`).toEqual((await tell(withoutMishaps(story))).told);
  }
});
