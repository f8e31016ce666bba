import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { Graphs } from "../../src/bot/caches/graphs.js";
import { job } from "../../src/bot/job-catalogue.js";
import { readHistoryFile, writeHistoryFile } from "../../src/history/history-file.js";
import { DAY, MINUTE } from "../../src/history/time.js";
import { papers } from "../../src/papers/papers.js";
import { createRanker } from "../../src/ranking/create-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { loadHistory } from "../../src/store/history/load-history.js";
import { findModel } from "../../src/store/models.js";
import { findRepository } from "../../src/store/repositories.js";
import { seededRandom } from "../../stand-in/state/chance.js";
import { useRig } from "../support/rig.js";
import { configured, installed, newOrganisation, pastPulls, pathOf, TEAM, unannounced } from "./support/scenes.js";
import { storedPulls, wholeDatabase } from "./support/stored.js";
import { untilIdle } from "./support/waiting.js";

const rig = useRig();
const sql = (text, values?) => rig().app.services.database.sql(text, values);
// The bot's own requests would depend on when it heard of each pull request.
const WATCHING = configured("mode: off");

describe("the order of deliveries", () => {
  const isOpen = (pull) => pull.state.closedAt === undefined;
  const ACTIONS = {
    open: ({ repository, pulls, person, choice }) =>
      pulls.push(repository.openPull({ author: person, files: [pathOf(choice), pathOf(choice + 1)] })),
    push: ({ pull, person }) => isOpen(pull) && pull.push({ files: [pull.state.files[0].path], coAuthors: [person] }),
    retitle: ({ pull, choice }) => pull.edit({ title: `Title ${choice}` }),
    comment: ({ pull, person, comments }) => comments.push(pull.comment(person, "A remark.")),
    inlineComment: ({ pull, person, comments }) => comments.push(pull.inlineComment(person, "A remark.")),
    deleteComment: ({ comments }) => comments.pop()?.delete(),
    review: ({ pull, person, choice, reviews }) =>
      reviews.push(pull.review(person, choice % 2 ? "approved" : "commented")),
    dismiss: ({ reviews }) => reviews.pop()?.dismiss(),
    request: ({ pull, person }) => pull.request(person),
    removeRequest: ({ pull }) => pull.removeRequest(pull.requested.slice(0, 1)),
    merge: ({ pull, person }) => isOpen(pull) && pull.merge(person),
    closeOrReopen: ({ pull }) => (isOpen(pull) ? pull.close() : pull.state.merged || pull.reopen()),
  };
  const step = fc.record({
    action: fc.constantFrom(...Object.keys(ACTIONS), "open"),
    who: fc.nat(3),
    choice: fc.nat(20),
    wait: fc.constantFrom(0, 1_000, MINUTE),
  });
  let plays = 0;

  /** Each play has people of its own, so that none is known from an earlier one. */
  async function play(steps, { installFirst, afterEach, atEnd }) {
    const { github, clock } = rig();
    const start = clock.now;
    const suffix = `-play${++plays}`;
    const people = TEAM.map((login) => login + suffix);
    const { owner, repository } = newOrganisation(github, start, { ...WATCHING, pulls: 2, people });
    if (installFirst) github.install(owner);
    await rig().settled();
    const logged = github.webhooks.log.length;
    const scene = { repository, pulls: [], comments: [], reviews: [] };
    for (const { action, who, choice, wait } of [{ action: "open", who: 0, choice: 0, wait: 0 }, ...steps]) {
      clock.now += wait;
      const pull = scene.pulls[choice % scene.pulls.length];
      await afterEach(() => ACTIONS[action]({ ...scene, pull, choice, person: people[who + 2] }));
    }
    await atEnd({ owner, deliveries: github.webhooks.log.slice(logged) });
    await rig().settled();
    clock.now = start;
    return JSON.parse(JSON.stringify(await storedPulls(sql, repository.id)).replaceAll(suffix, ""));
  }

  it("does not change history, and a backfill ends the same", { timeout: 400_000 }, async () => {
    const { github } = rig();
    const script = fc.array(step, { minLength: 14, maxLength: 20 });
    const property = fc.asyncProperty(script, fc.nat(), async (steps, seed) => {
      const random = seededRandom(seed);
      const inOrder = await play(steps, {
        installFirst: true,
        afterEach: (act) => Promise.resolve(act()).then(rig().settled),
        atEnd: () => {},
      });
      const jumbled = await play(steps, {
        installFirst: true,
        async afterEach(act) {
          if (random() < 0.6) github.webhooks.drop({ rate: 1 });
          act();
          await github.settled();
          github.webhooks.clear();
          if (random() < 0.5) await rig().settled();
        },
        async atEnd({ deliveries }) {
          const late = deliveries.filter(({ statusCode }) => statusCode === 0 || random() < 0.5);
          const shuffled = late
            .map((each) => ({ each, place: random() }))
            .sort((left, right) => left.place - right.place);
          for (const { each } of shuffled) github.webhooks.redeliver(each);
        },
      });
      const backfilled = await play(steps, {
        installFirst: false,
        afterEach: (act) => void act(),
        atEnd: ({ owner }) => github.install(owner),
      });
      expect(inOrder).toEqual(backfilled);
      expect(jumbled).toEqual(backfilled);
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 4), endOnFailure: true });
  });

  it("does not bring back a newcomer's comment whose deletion arrived first", async () => {
    const { github } = rig();
    const { repository } = await installed(rig(), WATCHING);
    const pull = repository.openPull({ author: "ana" });
    github.webhooks.drop({ event: "issue_comment.created" });
    pull.comment("newcomer", "Never mind.").delete();
    await rig().settled();
    const creation = github.webhooks.log.at(-2);
    pull.comment("newcomer", "On second thoughts.");
    await rig().settled();
    github.webhooks.redeliver(creation);
    await rig().settled();
    expect((await storedPulls(sql, repository.id)).at(-1).comments).toHaveLength(1);
  });

  it("does not let a slow catch-up undo what happened while it was reading", async () => {
    const { github, app, clock } = rig();
    const { repository, installation } = await installed(rig(), WATCHING);
    const pull = repository.openPull({ author: "ana" });
    const comment = pull.comment("bob", "Never mind.");
    await rig().settled();
    const page = github.faults.hold({ route: "graphql" });
    await app.services.queue.add(job("sync", { installationId: installation.id, repositoryId: repository.id }));
    await page.reached;
    clock.now += MINUTE;
    comment.delete();
    pull.review("cyd");
    await untilIdle(github, sql, { running: 1 });
    page.release();
    await rig().settled();
    expect((await storedPulls(sql, repository.id)).at(-1)).toMatchObject({ comments: [], reviews: [{ by: "cyd" }] });
  });

  it("does not reorder one person's reviews within a second", async () => {
    const { github } = rig();
    const { repository } = await installed(rig(), WATCHING);
    const pull = repository.openPull({ author: "ana" });
    await rig().settled();
    const states = ["changes_requested", "commented", "approved"];
    github.webhooks.hold();
    for (const state of states) pull.review("bob", state);
    github.webhooks.release({ order: "reversed" });
    await rig().settled();
    expect((await storedPulls(sql, repository.id)).at(-1).reviews.map(({ state }) => state)).toEqual(states);
  });

  it("keeps the files first seen apart from those that later pushes add", async () => {
    const { repository } = await installed(rig(), WATCHING);
    const pull = repository.openPull({ author: "ana", files: ["first.ts"] });
    await rig().settled();
    pull.push({ files: ["second.ts"] });
    await rig().settled();
    const pulls = await loadHistory(sql, repository.id, rig().clock.now);
    expect(pulls).toMatchObject([{ files: ["first.ts"], laterFiles: ["second.ts"] }]);
  });
});

describe("what is stored", () => {
  it.each(["deliveries", "backfill"])("follows the cleaning rules, through %s", async (route) => {
    const { github, clock } = rig();
    const { owner, repository } = newOrganisation(github, clock.now, { ...WATCHING, pulls: 0 });
    if (route === "deliveries") github.install(owner);
    const pull = repository.openPull({ author: "ana", files: ["a.ts"], coAuthors: ["bob", "nobody@example.org"] });
    const automated = repository.openPull({ author: "renovate[bot]", title: "Odd \0 title \ud83d" });
    await rig().settled();
    pull.push({ by: "cyd", files: Array.from({ length: 100 }, (_, number) => `bulk/${number}.ts`) });
    for (const login of ["ana", "linter[bot]", "release-bot", "dee", `gone-${route}`]) pull.review(login);
    for (const login of ["ana", "linter[bot]"]) pull.comment(login, "A remark.");
    pull.startReview("eli").comment("Not yet submitted.");
    github.user(`gone-${route}`).delete();
    automated.review("fay");
    pull.merge();
    await rig().settled();
    clock.now += MINUTE;
    pull.inlineComment("eli", "Too late.");
    if (route === "backfill") github.install(owner);
    await rig().settled();

    const by = (...logins) => logins.map((login) => ({ by: login }));
    expect(await storedPulls(sql, repository.id)).toMatchObject([
      { commits: by("ana", "bob"), reviews: by("dee"), comments: by("ana"), reviewComments: [] },
      { author: "renovate[bot]", title: "Odd \uFFFD title \uFFFD", commits: [], reviews: by("fay") },
    ]);
  });

  it("includes default-branch commits with their paths and co-authors", async () => {
    const { repository } = await installed(rig(), WATCHING);
    const message = "Fix\n\nCo-authored-by: Bob <1+bob@users.noreply.github.com>";
    repository.push({ by: "ana", files: ["pushed.ts"], message });
    repository.push({ by: "cyd", files: ["aside.ts"], branch: "feature" });
    await rig().settled();
    expect(
      await sql(
        "select login, path from commit_paths join people on id = person_id where repository_id = $1 order by 1",
        [repository.id],
      ),
    ).toEqual(["ana", "bob"].map((login) => ({ login, path: "pushed.ts" })));
  });

  it("holds no code and nothing that anyone wrote in a comment, even in the queue", async () => {
    const { repository } = await installed(rig());
    await sql(`create table every_job (payload json);
      create function keep_job() returns trigger language plpgsql
        as 'begin insert into every_job values (new.payload); return new; end';
      create trigger keep after insert on graphile_worker._private_jobs for each row execute function keep_job()`);
    const files = { "src/area1/file1.ts": "const confidential = 1;" };
    const pull = repository.openPull({ author: "ana", body: "confidential", files, message: "confidential" });
    await rig().settled();
    pull.comment("bob", "confidential").edit("still confidential");
    pull.comment("bob", "confidential\n/suggest-reviewers confidential words");
    pull.comment("bob", "/suggest-reviewers 3\nconfidential");
    pull.startReview("cyd").comment("confidential").submit("approved", "confidential");
    repository.push({ files, message: "confidential" });
    await rig().settled();
    await sql("drop function keep_job cascade");

    const stored = await wholeDatabase(sql);
    expect(stored).toMatch(/^every_job .*commentId/m);
    expect(stored).not.toContain("confidential");
  });
});

describe("ranking from stored history", () => {
  const query = () => {
    const at = rig().clock.now + 1;
    const events = { commits: [], reviews: [], comments: [], reviewComments: [] };
    const pull = { number: 9_999, author: "ana", createdAt: at, files: [pathOf(1)], laterFiles: [], ...events };
    return { pull, at, context: {} };
  };

  it("is the same from a graph kept live, from a cold load and from a file", async () => {
    const { github, app, clock } = rig();
    const { repository } = await installed(rig(), { ...WATCHING, pulls: 40 });
    const names = ["hypergraph", "blend"];
    const ranked = async (graphs) => {
      const stored = await findRepository(sql, repository.id);
      const rankings = [];
      for (const name of names) rankings.push((await graphs.ranking(stored, name)).ranker.rank(query()));
      return rankings;
    };
    // This one only reads the database, as another replica does.
    const elsewhere = new Graphs(sql, () => clock.now);
    const before = await ranked(elsewhere);
    await ranked(app.services.graphs);
    const missed = unannounced(github, () => repository.openPull({ author: "bob", files: [pathOf(1)] }));
    for (const reviewer of ["cyd", "eli"]) {
      clock.now += DAY;
      repository.openPull({ author: "ana", files: [pathOf(1), pathOf(2)] }).inlineComment(reviewer, "A remark.");
      await rig().settled();
      await ranked(elsewhere);
    }
    missed.review("fay");
    await rig().settled();

    const folder = await mkdtemp(join(tmpdir(), "reviewgraph-"));
    const pulls = await loadHistory(sql, repository.id, 0);
    await writeHistoryFile(join(folder, "history.jsonl"), pulls);
    const index = new HistoryIndex(await readHistoryFile(join(folder, "history.jsonl")));
    await rm(folder, { recursive: true });
    const fromFile = names.map((name) => createRanker(name, index, { papers }).rank(query()));
    const rounded = (rankings) => rankings.map((each) => each.map(({ login, score }) => [login, score.toPrecision(6)]));
    expect(rounded(fromFile)).not.toEqual(rounded(before));
    for (const graphs of [app.services.graphs, elsewhere, new Graphs(sql, () => clock.now)]) {
      expect(rounded(await ranked(graphs))).toEqual(rounded(fromFile));
    }
  });

  it("lets go of the graph used longest ago once memory is full", async () => {
    const graphs = new Graphs(sql, () => rig().clock.now);
    const first = [await graphs.current(-1), await graphs.current(-2)];
    // An empty repository counts as 100 of the 30,000 pull requests held.
    for (let id = -3; id >= -301; id--) await graphs.current(id);
    expect((await graphs.current(-2)).index).toBe(first[1].index);
    expect((await graphs.current(-1)).index).not.toBe(first[0].index);
  });

  it("loads a large repository ahead of need, unless that would push another out", async () => {
    const { repository } = await installed(rig(), WATCHING);
    const loadsAhead = async (graphs) => {
      const current = vi.spyOn(graphs, "current");
      await graphs.loadAhead(repository.id);
      return current.mock.calls.length > 0;
    };
    const [empty, full] = [0, 1].map(() => new Graphs(sql, () => rig().clock.now));
    expect(await loadsAhead(empty)).toBe(false);
    await sql(
      `insert into pull_requests (repository_id, number, title, lines, base_branch, labels, draft, created_at,
         updated_at, fetched_at, closed_at, merged, first_version, version)
       select $1, generate_series(1001, 6000), '', 0, 'main', '{}', false, $2, $2, $2, $2, true, 1, 1`,
      [repository.id, new Date(rig().clock.now - 400 * DAY)],
    );
    expect(await loadsAhead(empty)).toBe(true);
    for (let id = -1; id >= -260; id--) await full.current(id);
    expect(await loadsAhead(full)).toBe(false);
    await sql("delete from pull_requests where repository_id = $1 and number > 1000", [repository.id]);
  });

  it("tunes in a thread after the backfill, and then ranks with the tuned model", async () => {
    const { github, app, clock } = rig();
    const { owner, repository } = newOrganisation(github, clock.now, {
      ...configured("ranker: team-features"),
      pulls: 0,
    });
    github.importHistory(repository, pastPulls(110, clock.now));
    github.install(owner);
    await rig().settled();

    const model = await findModel(sql, repository.id, "team-features");
    const { index, ranker } = await app.services.graphs.ranking(
      await findRepository(sql, repository.id),
      "team-features",
    );
    expect(ranker.rank(query())).toEqual(createRanker("team-features", index, { model, papers }).rank(query()));
    expect(ranker.rank(query())).not.toEqual(createRanker("team-features", index, { papers }).rank(query()));
  });

  it("tunes on the files that count and on CODEOWNERS, as decisions do", async () => {
    const { github, clock } = rig();
    const history = pastPulls(110, clock.now);
    const modelFrom = async (pulls, files = {}) => {
      const { owner, repository } = newOrganisation(github, clock.now, {
        files: { ...configured("ranker: team-features\nignoreFiles: [NEWS]").files, ...files },
        pulls: 0,
      });
      github.importHistory(repository, pulls);
      github.install(owner);
      await rig().settled();
      return findModel(sql, repository.id, "team-features");
    };
    const plain = await modelFrom(history);

    expect(await modelFrom(history.map((pull) => ({ ...pull, files: ["NEWS", ...pull.files] })))).toEqual(plain);
    expect(await modelFrom(history, { CODEOWNERS: "src/area1/ @ana" })).not.toEqual(plain);
  });

  it("tunes the default ranker once a week", async () => {
    const { app, clock } = rig();
    const { repository, installation } = await installed(rig(), { pulls: 100 });
    const tunedAfter = async (wait) => {
      clock.now += wait;
      await app.services.queue.add(job("installation", { installationId: installation.id }));
      await rig().settled();
      return (await findRepository(sql, repository.id)).tunedAt;
    };
    const first = clock.now;
    expect([await tunedAfter(DAY), await tunedAfter(7 * DAY)]).toEqual([first, first + 8 * DAY]);
  });
});
