import { max, quantile } from "simple-statistics";
import type { PullHandle } from "../../stand-in/index.js";
import { duration, type Figure, within } from "../support/figures.js";
import { type Fixtures, LABELS } from "../support/fixtures.js";
import { repeat } from "../support/timing.js";
import { openExample, type Reaction, reactionTo } from "../support/traffic.js";

const PULLS = 12;
const TEAM_SIZE = 8;

/** Each event that makes the bot ask someone on a pull request that it has already served. */
export async function* followUps(fixtures: Fixtures): AsyncGenerator<Figure> {
  for (const name of ["small", "large"] as const) {
    const seeded = await fixtures.repository(name);
    const { site, repository } = seeded;
    const members = Array.from({ length: TEAM_SIZE }, (_, position) => `guard-${position}`);
    site.github
      .organization(site.organisation)
      .createTeam("guards", { members, repositories: { [repository.fullName]: "write" } });
    const app = await site.startApp();
    await openExample(seeded, 0);
    const openings = await repeat(PULLS, (turn) => openExample(seeded, turn + 1));
    const pickOn = (pull: PullHandle): string => pull.requested.find((name) => !name.includes("/"))!;
    const events: Record<string, (pull: PullHandle) => unknown> = {
      "A pick removes their own request": (pull) => pull.removeOwnRequest(pickOn(pull)),
      "A pick says decline": (pull) => pull.comment(pickOn(pull), "/suggest-reviewers decline"),
      "A team is requested later": (pull) => pull.request(`${site.organisation}/guards`),
      "A pick says away": (pull) => pull.comment(pickOn(pull), "/suggest-reviewers away"),
    };
    const p95 = (reactions: Reaction[]): number =>
      quantile(
        reactions.map(({ time }) => time),
        0.95,
      );
    for (const [what, act] of Object.entries(events)) {
      const reactions = await repeat(PULLS, async (turn) => {
        const { pull } = openings[turn]!;
        const pick = pickOn(pull);
        const reaction = await reactionTo(site, "requested_reviewers", () => act(pull));
        if (what.endsWith("away")) pull.comment(pick, "/suggest-reviewers back");
        await site.settled();
        return reaction;
      });
      yield {
        what: `${what}, until the next request, p95, ${LABELS[name]}`,
        measured: `${duration(p95(reactions))}, in ${max(reactions.map(({ calls }) => calls))} calls at most`,
        baseline: `${duration(p95(openings))} for a first request`,
        target: within(500, p95(reactions)),
      };
    }
    await app.stop();
  }
}
