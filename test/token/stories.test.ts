// The random stories, played through the Action: the README's workflows decide which events start a job, and only
// scheduled runs save the cache. The checks are those that the app must pass.
import { expect, it, onTestFinished, vi } from "vitest";
import { readmeWorkflows } from "../../scripts/smoke/workflows.js";
import { startStandIn } from "../../stand-in/index.js";
import { seedsToTell, storyFrom } from "../stories/generate.js";
import { type Driver, play } from "../stories/play.js";
import type { Stage } from "../stories/stage.js";
import { SCHEDULE } from "./scene.js";
import { actionRunner } from "./timeline.js";

const RUNNER_START = 10_000;

/** GITHUB_TOKEN cannot read teams, so its stories have none. Two stories in three use an app's token. */
const seesTeams = (seed: number): boolean => seed % 3 > 0;

/** Every second story loses the cache before each scheduled run. */
function install({ github, repository, owner, clock, story }: Stage): Driver {
  const isApp = seesTeams(story.seed);
  if (isApp) github.install(owner);
  const runner = actionRunner(github, repository.fullName);
  let jobs = [];
  repository.push({ files: readmeWorkflows() });
  github.workflows.useRunner((job) => jobs.push(job));
  const run = (event) => {
    github.quotas.set(repository.fullName, { remaining: 1_000 });
    return runner.run([event], isApp ? github.installationToken(owner) : undefined);
  };
  const sweep = async () => {
    clock.now += RUNNER_START;
    for (const job of jobs.splice(0)) await run(job);
    if (story.seed % 2 === 0) runner.loseCache();
    await run(SCHEDULE);
  };
  return {
    login: `${isApp ? github.app.slug : "github-actions"}[bot]`,
    sweep,
    async deliver({ delivery, failure }, act) {
      act();
      await github.workflows.settled();
      // The schedule answers no commands, so someone starts those jobs again.
      if (delivery !== "made") jobs = jobs.filter(({ name }) => name === "issue_comment");
      if (delivery === "down") return;
      if (failure) github.faults.fail({ route: "requested_reviewers", status: 502, when: failure });
      // The workflow starts no job for some events, such as a merge that frees a reviewer.
      await sweep();
    },
  };
}

it.each(seedsToTell(3))("keeps its promises in story %i", async (seed) => {
  const clock = { now: Date.UTC(2027, 0, 4, 9) };
  const mocked = vi.spyOn(Date, "now").mockImplementation(() => clock.now);
  const github = await startStandIn({ clock: () => clock.now });
  onTestFinished(async () => {
    mocked.mockRestore();
    await github.close();
  });
  const theatre = { github, clock, owner: "acme", install: async (stage) => install(stage) };
  const without = seesTeams(seed) ? [] : ["requestTeam", "pushOwnedFiles"];
  const { deeds } = await play(storyFrom(seed, { length: 25, without }), theatre);
  expect(deeds).not.toEqual([]);
});
