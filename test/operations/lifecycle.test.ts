import { describe, expect, it } from "vitest";
import { job } from "../../src/bot/job-catalogue.js";
import { DAY, HOUR } from "../../src/history/time.js";
import { listDecisions } from "../../src/store/decisions.js";
import { saveFailure } from "../../src/store/failures.js";
import { erasePerson, findAccount } from "../../src/store/people.js";
import { findRepository } from "../../src/store/repositories.js";
import { useRig } from "../support/rig.js";
import {
  configured,
  installed,
  LEFT_ALONE,
  outcomeOf,
  pastPulls,
  pathOf,
  SERVED_ONCE,
  TEAM,
  unannounced,
} from "./support/scenes.js";
import { storedPulls, wholeDatabase } from "./support/stored.js";
import { until, untilIdle } from "./support/waiting.js";

const rig = useRig({ standIn: { enterprise: true } });
const sql = (text, values?) => rig().app.services.database.sql(text, values);
const stored = (repository) => findRepository(sql, repository.id);
const outcome = (pull) => outcomeOf(rig().github, pull);
const openPull = (repository, author = "ana") => repository.openPull({ author, files: [pathOf(1)] });

async function settledPull(repository, author?) {
  const pull = openPull(repository, author);
  await rig().settled();
  return pull;
}

async function upkeepAfter(wait) {
  rig().clock.now += wait;
  await rig().app.services.queue.add(job("upkeep", { afterDowntime: false }));
  await untilIdle(rig().github, sql, { hurrying: true });
}

describe("a repository", () => {
  it("on an Enterprise Server is served, with links that stay on that server", async () => {
    const { repository } = await installed(rig());
    const [comment] = (await settledPull(repository)).appComments;
    expect(comment.body).toContain(`${rig().github.url}/${repository.fullName}/`);
    expect(comment.body).not.toContain("github.com");
  });

  it("keeps its history through a rename and going private, even unannounced", async () => {
    const { repository } = await installed(rig());
    repository.rename("renamed");
    await rig().settled();
    expect(await stored(repository)).toMatchObject({ name: "renamed", private: false });
    unannounced(rig().github, () => repository.rename("again").setVisibility("private"));
    expect(outcome(await settledPull(repository))).toEqual(SERVED_ONCE);
    expect(await stored(repository)).toMatchObject({ name: "again", private: true });
    expect(await storedPulls(sql, repository.id)).toHaveLength(13);
  });

  it("never takes in the history of another that has taken its name", async () => {
    const { github, app, clock } = rig();
    const { owner, repository, installation } = await installed(rig(), { pulls: 2 });
    const usurper = unannounced(github, () => {
      repository.rename("retired");
      const secret = github.createRepository(`${owner}/api`, { private: true });
      secret.openPull({ author: "ana", number: 77, draft: true });
      return secret;
    });
    clock.now += HOUR;
    await app.services.queue.add(job("sync", { installationId: installation.id, repositoryId: repository.id }));
    await untilIdle(github, sql, { hurrying: true });
    expect(await storedPulls(sql, repository.id)).toMatchObject([{ number: 1 }, { number: 2 }]);
    expect(await storedPulls(sql, usurper.id)).toMatchObject([{ number: 77 }]);
  });

  it("is not made public again by a slow listing from before it went private", async () => {
    const { github, app } = rig();
    const { owner, repository, installation } = await installed(rig());
    const listing = github.faults.hold({ route: "GET /installation/repositories", account: owner });
    await app.services.queue.add(job("installation", { installationId: installation.id }));
    await listing.reached;
    unannounced(github, () => repository.setVisibility("private"));
    openPull(repository);
    await until(async () => (await stored(repository)).private);
    const next = github.faults.hold({ route: "GET /installation/repositories", account: owner });
    listing.release();
    await next.reached;
    expect((await stored(repository)).private).toBe(true);
    next.release();
    await rig().settled();
  });

  it("moves to its new owner with its history, but without the old owner's other people", async () => {
    const { repository } = await installed(rig());
    const buyer = await installed(rig(), { people: ["gus", "hal", "ivy"], pulls: 0 });
    const before = await settledPull(repository);
    const candidates = async () => {
      const [{ decision }] = await listDecisions(sql, { repositoryId: repository.id, number: before.number });
      return decision.candidates.map(({ login }) => login).sort();
    };
    expect((await candidates()).length).toBeGreaterThan(2);
    const picked = before.requested.toSorted();
    repository.rename("bought").transfer(buyer.owner);
    await rig().settled();
    expect(await stored(repository)).toMatchObject({ owner: buyer.owner, installationId: buyer.installation.id });
    expect(await storedPulls(sql, repository.id)).toHaveLength(13);
    expect(await candidates()).toEqual(picked);
    const after = await settledPull(repository, "gus");
    expect(after.requested.filter((login) => TEAM.includes(login))).toEqual([]);
    expect(await listDecisions(sql, { repositoryId: repository.id, number: after.number })).toHaveLength(1);
  });

  it("is left alone while archived", async () => {
    const { github } = rig();
    const { repository } = await installed(rig());
    repository.archive();
    await rig().settled();
    const calls = github.calls.length;
    await upkeepAfter(HOUR);
    const reads = github.calls
      .slice(calls)
      .filter(({ body }) => body.variables?.owner === repository.state.owner.login);
    expect(reads).toEqual([]);
    repository.unarchive();
    expect(outcome(await settledPull(repository))).toEqual(SERVED_ONCE);
  });

  it("keeps its history if removed and added back, and nobody is asked about the time between", async () => {
    const { repository, installation } = await installed(rig());
    installation.removeRepository(repository.fullName);
    const between = await settledPull(repository);
    expect(await stored(repository)).toBeUndefined();
    rig().clock.now += HOUR;
    installation.addRepository(repository.fullName);
    await rig().settled();
    expect(await storedPulls(sql, repository.id)).toHaveLength(13);
    expect(outcome(between)).toEqual(LEFT_ALONE);
  });

  it("fails no job by being deleted with deliveries still to come", async () => {
    const { github } = rig();
    const { repository } = await installed(rig());
    github.webhooks.hold();
    openPull(repository).comment("bob", "/suggest-reviewers");
    repository.delete();
    github.webhooks.release();
    await untilIdle(github, sql, { hurrying: true });
    expect(await stored(repository)).toBeUndefined();
    expect(await sql("select from graphile_worker.jobs")).toEqual([]);
  });
});

describe("an installation", () => {
  it("makes no calls while suspended, and catches up afterwards", async () => {
    const { github } = rig();
    const { owner, repository, installation } = await installed(rig());
    installation.suspend();
    await rig().settled();
    const calls = github.calls.length;
    rig().clock.now += HOUR;
    const pull = openPull(repository);
    await upkeepAfter(HOUR);
    expect(github.calls.slice(calls).filter(({ account, status }) => account === owner || status === 403)).toEqual([]);
    installation.unsuspend();
    await rig().settled();
    expect(outcome(pull)).toEqual(SERVED_ONCE);
  });

  it("leaves nothing 30 days after it is uninstalled, even unannounced", async () => {
    const people = ["leaver1", "leaver2", "leaver3", "leaver4"];
    const { owner, repository, installation } = await installed(rig(), { people });
    const staying = await installed(rig());
    (await settledPull(repository, "leaver1")).comment("leaver2", "/suggest-reviewers away").delete();
    repository.push({ by: "leaver2", files: ["pushed.ts"] });
    await rig().settled();
    unannounced(rig().github, () => installation.uninstall());
    await upkeepAfter(HOUR);
    await upkeepAfter(29 * DAY);
    expect(await stored(repository)).toBeUndefined();
    expect(await storedPulls(sql, repository.id)).toHaveLength(13);
    await upkeepAfter(2 * DAY);
    const traces = new RegExp(`leaver|\\b${owner}\\b|^(?!people)\\S+ \\((${repository.id}|${installation.id}),`);
    expect((await wholeDatabase(sql)).split("\n").filter((row) => traces.test(row))).toEqual([]);
    expect(await storedPulls(sql, staying.repository.id)).toHaveLength(12);
  });

  it("has its commands and failures pruned after 14 days", async () => {
    const { repository } = await installed(rig());
    repository.pull(1).comment("bob", "/suggest-reviewers help");
    await saveFailure(sql, repository.id, { at: rig().clock.now, job: "pull", message: "Server Error" });
    await rig().settled();
    const records = () =>
      sql("select from commands where repository_id = $1 union all select from failures where repository_id = $1", [
        repository.id,
      ]);
    await upkeepAfter(13 * DAY);
    expect(await records()).toHaveLength(2);
    await upkeepAfter(2 * DAY);
    expect(await records()).toEqual([]);
  });
});

describe("a person", () => {
  it("keeps their history when renamed, and whoever takes the old login gets none of it", async () => {
    const { github } = rig();
    const { repository } = await installed(rig(), { people: ["ana", "old-name", "cyd"] });
    const authored = async (login) => (await storedPulls(sql, repository.id)).filter(({ author }) => author === login);
    await settledPull(repository);
    github.user("old-name").rename("new-name");
    const pull = await settledPull(repository);
    expect(pull.requested.toSorted()).toEqual(["cyd", "new-name"]);
    await settledPull(repository, "old-name");
    expect([(await authored("new-name")).length, (await authored("old-name")).length]).toEqual([4, 1]);
  });

  it("is erased from every table, and neither deliveries nor a backfill bring them back", async () => {
    const { github, app, clock } = rig();
    const people = ["ana", "erasable", "cyd"];
    const { owner, repository, installation } = await installed(rig(), { people });
    const pull = await settledPull(repository);
    expect(pull.requested).toContain("erasable");
    pull.comment("ana", "/suggest-reviewers reroll @erasable");
    (await settledPull(repository, "erasable")).comment("erasable", "/suggest-reviewers away");
    repository.push({ by: "erasable", files: ["pushed.ts"] });
    await rig().settled();
    const person = await findAccount(sql, "erasable");
    const where = { installationId: installation.id, repositoryId: repository.id, number: 1 };
    await app.services.queue.add({ ...job("activity", { ...where, person }), runAt: Date.now() + DAY });

    await erasePerson(app.services.database, person);
    const traces = async () => (await wholeDatabase(sql)).split("\n").filter((row) => row.includes("erasable"));
    expect(await traces()).toEqual([]);

    const rerolled = repository.openPull({ author: "ana", files: [pathOf(1)], draft: true, reviewers: ["erasable"] });
    rerolled.comment("ana", "/suggest-reviewers reroll @erasable");
    await rig().settled();
    expect(rerolled.requested).toEqual(["cyd"]);
    pull.review("erasable");
    pull.comment("ana", "/suggest-reviewers why @erasable");
    await settledPull(repository, "erasable");
    github.importHistory(github.createRepository(`${owner}/later`), pastPulls(6, clock.now, { people }));
    expect((await settledPull(repository)).requested).toEqual(["cyd"]);
    expect(await storedPulls(sql, github.repository(`${owner}/later`).id)).toHaveLength(6);
    expect(await traces()).toEqual([]);
  });

  it("is erased under a former login too, from follow-ups, errors and failed jobs", async () => {
    const { github, app } = rig();
    const config = configured("rules: [{ authors: [Maiden-Name], reviewers: [cyd] }]\nassign: { reviewers: true }");
    const { repository, installation } = await installed(rig(), {
      people: ["ana", "Maiden-Name", "cyd", "dee"],
      ...config,
    });
    await settledPull(repository, "Maiden-Name");
    for (let count = 0; count < 3; count++) {
      const pull = await settledPull(repository);
      pull.removeOwnRequest(pull.requested.at(count % 2));
      await rig().settled();
    }
    expect(await sql("select from decisions where (decision -> 'replacements')::text ~ 'Maiden'")).not.toEqual([]);
    github.user("Maiden-Name").rename("married-name");
    await settledPull(repository, "married-name");
    repository.push({ by: "ana", files: { ".github/reviewgraph.yml": "count: 2" } });
    await rig().settled();
    await saveFailure(sql, repository.id, { at: 0, job: "pull", message: "Maiden-Name and cyd were refused" });
    const push = job("push", { installationId: installation.id, repositoryId: 0, commits: [{ by: "married-name" }] });
    await app.services.queue.add({ ...push, runAt: Date.now() + DAY });
    await sql("select graphile_worker.permanently_fail_jobs(array(select id from graphile_worker.jobs))");

    await erasePerson(app.services.database, await findAccount(sql, "married-name"));
    const everything = await wholeDatabase(sql);
    expect(everything.match(/.{0,80}(maiden|married)-name/gi)).toBeNull();
    expect(everything).toContain("ghost and cyd were refused");
  });
});
