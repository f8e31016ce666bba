import { sum } from "simple-statistics";
import { YEAR } from "#built/history/time.js";
import { countPulls } from "#built/store/history/pull-basics.js";
import { type Figure, rounded } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { mostlyClosed, upToYesterday } from "../support/histories.js";

export async function* backfill(fixtures: Fixtures): AsyncGenerator<Figure> {
  for (const name of ["django", "electron"] as const) {
    const pulls = mostlyClosed(upToYesterday(await fixtures.history(name)));
    const site = await fixtures.site(`backfill-${name}`);
    const { github } = site;
    const pointsSpent = (): number => sum(github.calls.splice(0).map(({ points }) => points));
    // Switched off, it is backfilled all the same, but not tuned on.
    const files = { ".github/reviewgraph.yml": "mode: off\n" };
    const repository = github.createRepository(`${site.organisation}/${name}`, { files });
    github.importHistory(
      repository,
      pulls.filter(({ createdAt }) => createdAt > Date.now() - YEAR),
    );
    const app = await site.startApp();
    const stored = await countPulls(site.database.sql, repository.id, 0);
    const perHundred = (100 * pointsSpent()) / stored;
    repository.pull(pulls.at(-1)!.number).close();
    await site.settled();
    await app.stop();
    yield {
      what: `GraphQL points for 100 pull requests backfilled, the ${rounded(stored)} of ${name}'s last year`,
      measured: rounded(perHundred),
      baseline: `${100 * pointsSpent()} if each were read alone`,
      target: { text: "10", met: perHundred <= 10 },
    };
  }
}
