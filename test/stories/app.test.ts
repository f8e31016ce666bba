// A few stories through the whole app: signed webhooks, SQL, the sweep and the dashboard's pages.

import { parseHTML } from "linkedom";
import { expect, it } from "vitest";
import { job } from "../../src/bot/job-catalogue.js";
import { OPERATOR } from "../../src/policy/output/audience.js";
import { describeWait } from "../../src/policy/output/state-wording.js";
import { listDecisions } from "../../src/store/decisions.js";
import { listRepositories } from "../../src/store/repositories.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { readWaiting } from "../../src/web/pages/open-work.js";
import { START, useRig } from "../support/rig.js";
import { signedIn } from "../web/visitor.js";
import { playOnEngine } from "./engine-driver.js";
import { seedsToTell, storyFrom, WRITERS } from "./generate.js";
import { type Driver, play, withoutMishaps } from "./play.js";
import type { Stage } from "./stage.js";

const rig = useRig({ app: { pages: createDashboard } });
/** Reading GitHub again does not bring these back, so the app asks for them to be redelivered. */
const REDELIVERED = ["issue_comment", "organization", "membership"];

async function install(stage: Stage): Promise<Driver> {
  const { github, app, settled } = rig();
  const { services } = app;
  const installationId = github.install(stage.owner).id;
  await settled();
  const readRows = async () => readWaiting(services, await listRepositories(services.database.sql, installationId));
  return {
    login: `${github.app.slug}[bot]`,
    async deliver({ delivery, failure }, act) {
      github.faults.clear();
      if (failure) github.faults.fail({ route: /requested_reviewers|^POST .*comments$/, when: failure });
      if (delivery === "made") github.webhooks.duplicate({ rate: 0.3 });
      else github.webhooks.drop({ rate: 1 });
      github.webhooks.hold();
      act();
      github.webhooks.release({ order: "shuffled" });
      await github.settled();
      github.webhooks.clear();
      await settled();
    },
    async sweep() {
      for (const webhook of github.webhooks.failed())
        if (REDELIVERED.includes(webhook.event)) github.webhooks.redeliver(webhook);
      await settled();
      await services.queue.add(job("installation", { installationId, afterDowntime: true }));
      await settled();
    },
    async waiting() {
      const visitor = await signedIn(rig(), "ana");
      const onPage = new Map<number, string>();
      for (const part of ["", "?author", "?dormant"]) {
        const { document } = parseHTML(await visitor.html(`/orgs/${stage.owner}/waiting${part}`));
        for (const row of document.querySelectorAll("tbody tr"))
          onPage.set(Number(/\/pull\/(\d+)"/.exec(row.innerHTML)![1]), row.textContent);
      }
      const rows = await readRows();
      expect(onPage.size).toBe(rows.length);
      for (const { number } of stage.pulls) {
        const decisions = await listDecisions(services.database.sql, { repositoryId: stage.repository.id, number });
        expect(decisions.filter(({ completed }) => !completed)).toEqual([]);
      }
      return rows.map(({ number, state }) => {
        const { waitsFor } = describeWait(state, OPERATOR, String);
        const words = onPage.get(number)!;
        for (const name of waitsFor) expect(words).toContain(name);
        return { number, turn: state.turn, waitsFor, words };
      });
    },
  };
}

it.each(seedsToTell(2))(
  "keeps its promises in story %i, and does what the engine does with no mishap",
  async (seed) => {
    const { github, clock } = rig();
    const story = storyFrom(seed, { length: 25 });
    // The default ranker also reads what only the app knows, so the two would pick different people.
    Object.assign(story.settings, { ranker: "most-active", pool: WRITERS });
    clock.now = START;
    const { told } = await play(story, { github, clock, owner: `acme${seed}`, install });
    clock.now = START;
    expect(told).toEqual((await playOnEngine(withoutMishaps(story), { github, clock })).told);
  },
);
