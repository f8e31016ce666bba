import { describe, expect, it } from "vitest";
import { DAY } from "../../src/history/time.js";
import { erasePerson, findAccount } from "../../src/store/people.js";
import { deleteRemoved } from "../../src/store/retention.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { CONFIG, changes, USUAL_HISTORY, useScenes, WRITERS } from "../bot/scene.js";
import { readSection, signedInAt } from "./visitor.js";

const scene = useScenes({ app: { pages: createDashboard } });
const STORY = "What happened";
const LOOKUP = "Why not someone else?";
const withoutTimes = (rows: string[]) => rows.map((row) => row.replace(/^.*? UTC/, ""));

describe("a pull request's page", () => {
  it("tells every decision, and what people did between them", async () => {
    const world = await scene({ config: "spreadLoad: 0" });
    const pull = await world.open();
    await world.say(pull, "ana", "/suggest-reviewers reroll bob");
    await world.say(pull, "dee", "/suggest-reviewers decline");
    pull.review("cy", "changes_requested");
    await world.settle();
    pull.request("cy");
    await world.settle();
    pull.merge();
    await world.settle();
    const paths = (await world.decisions(pull)).map(({ id }) => `/decisions/${id}`);

    const story = await readSection(world, paths[1], STORY);
    expect(withoutTimes(story.rows)).toEqual([
      "ana opened it.",
      "Decision 1, automatically: requested bob, cy.",
      "Decision 2 (asked for by ana): bob was replaced by dee on a reroll.",
      "Decision 3: dee declined, and was replaced by fay.",
      "cy requested changes.",
      "cy was requested by ana.",
      "ana merged it.",
    ]);
    expect(story.links).toEqual([paths[0], paths[2]]);
    expect((await readSection(world, paths[1], "Already involved")).rows).toEqual([
      expect.stringMatching(/^bob .* was picked in decision 1, and taken off in this decision$/),
      expect.stringMatching(/^cyReviewed .* was picked in decision 1$/),
    ]);
    expect((await readSection(world, paths[1], "Could not be asked")).rows.join()).not.toMatch(/bob|cy/);
    const latest = await readSection(world, `/repos/${world.repository.fullName}/pull/${pull.number}`, "Candidates");
    expect(latest.text).toMatch(/Decision 3.*fayRequested/);
  });

  it("tells the timeline, every review and who removed a request, and forgets who was erased", async () => {
    const world = await scene({ config: "mode: off", people: [...WRITERS, "zed"], others: { old: {} } });
    const pull = await world.open({ draft: true, reviewers: ["cy", "dee"] });
    for (const step of [
      () => pull.ready().label("secret-plan"),
      () => pull.removeRequest("cy", "zed").removeOwnRequest("dee"),
      () => pull.review("bob").dismiss("zed"),
      () => [1, 2, 3].map(() => pull.inlineComment("bob", "And this?")),
      () => pull.close("zed"),
      () => pull.reopen().convertToDraft(),
      () => pull.review("bob", "commented", "Still looking."),
      () => pull.close("fay"),
    ]) {
      step();
      await world.settle();
    }
    const path = `/repos/${world.repository.fullName}/pull/${pull.number}`;
    const told = async () => withoutTimes((await readSection(world, path, STORY)).rows).slice(3);
    expect(await told()).toEqual([
      "ana marked it ready for review.",
      "zed removed the request to cy.",
      "dee removed their own request.",
      "bob approved.",
      "zed dismissed bob's approval.",
      "bob reviewed with comments. (3 times)",
      "zed closed it.",
      "ana reopened it.",
      "ana converted it to a draft.",
      "bob reviewed with comments.",
      "fay closed it.",
    ]);

    // Deleting a repository forgets everyone whom nothing stored refers to. Only this story refers to zed.
    const { database } = world.services;
    world.others.old.delete();
    await world.settle();
    await deleteRemoved(database.sql, world.clock.now + DAY);
    expect(await told()).toEqual(expect.arrayContaining(["zed removed the request to cy.", "zed closed it."]));

    await erasePerson(database, await findAccount(database.sql, "zed"));
    const unnamed = ["The request to cy was removed.", "bob's approval was dismissed.", "Closed."];
    expect(await told()).toEqual(expect.arrayContaining(unnamed));
    pull.label("read-again");
    await world.settle();
    expect(await told()).toEqual(expect.arrayContaining(unnamed));
  });

  it("tells of a hand-over, a rule that a push brings in, and a reminder", async () => {
    const config = "count: 1\nspreadLoad: 0\nremindAfterWorkingDays: 1\nrules: [{ paths: [db/], reviewers: [fay] }]";
    const world = await scene({ config });
    const pull = await world.open();
    await world.say(pull, "bob", "/suggest-reviewers away");
    pull.push({ files: ["db/a.sql"] });
    await world.settle();
    world.clock.now += 1.5 * DAY;
    await world.catchUp();
    // A reminder is the one thing that mentions people.
    world.github.notifications.length = 0;
    const path = `/repos/${world.repository.fullName}`;
    expect(withoutTimes((await readSection(world, `${path}/pull/${pull.number}`, STORY)).rows).slice(2)).toEqual([
      "Decision 2: bob was away, and was replaced by cy.",
      "Decision 3, because another reviewer was needed: requested fay.",
      "A reminder, because the review was overdue: reminded cy, fay.",
    ]);
    expect((await readSection(world, path, "Latest decisions")).rows).toHaveLength(3);
  });

  it("gives the reason with its figures", async () => {
    const world = await scene({ config: "count: 1", history: changes(["api/a.ts"], { bob: 12, cy: 11 }) });
    for (let asked = 0; asked < 9; asked++) world.repository.openPull({ author: "ana", reviewers: ["bob"] });
    await world.settle();
    const [{ id }] = await world.decisions(await world.open());
    const { text } = await readSection(world, `/decisions/${id}`, "Candidates");
    expect(text).toMatch(
      /bobPassed over.*spread the load \(asked 9 times this month; regular reviewers average [\d.]+\)/,
    );
  });

  const lookUp = async (world, pull, person: string) => {
    const path = `/repos/${world.repository.fullName}/pull/${pull.number}?${new URLSearchParams({ person })}`;
    return (await readSection(world, path, LOOKUP)).text;
  };

  it("looks up any colleague, and gives the reason that `why` gives", async () => {
    const config = "count: 1\nexclude: [dee]\nspreadLoad: 0";
    const world = await scene({ config, private: true, people: [...WRITERS, "Newbie"] });
    // With an outside collaborator, a comment would keep back the load figures that the page gives to members.
    world.organisation.addMember("Newbie");
    const pull = await world.open();
    await world.say(pull, "ana", "/suggest-reviewers reroll");
    for (const [typed, reason] of [
      ["bob", /^bob was chosen.*taken off/],
      ["cy", /^cy was chosen/],
      ["@Fay", /^fay can be asked, but ranks below/],
      ["dee", /^dee is excluded in the config/],
      ["newbie", /^Newbie can be asked, but nothing in the history/],
    ]) {
      const { reply } = await world.say(pull, "ana", `/suggest-reviewers why ${typed}`);
      const [verdict] = reply
        .replace(/<!--.*?-->|`/g, "")
        .trim()
        .split("\n");
      expect(verdict).toMatch(reason);
      expect(await lookUp(world, pull, ` ${typed}`)).toContain(verdict);
    }
    expect(await lookUp(world, pull, "fay")).toContain("reviewed 1 of");
    expect(await lookUp(world, pull, "nobody")).toContain("Nobody called nobody");
    expect(await lookUp(world, pull, "a\0b")).toContain("one GitHub login");
    expect(await world.decisions(pull)).toHaveLength(2);
  });

  it.each([
    ["in shadow mode", "mode: shadow", () => {}],
    ["on a skipped pull request", "skip: { authors: [ana] }", () => {}],
    [
      "that was never carried out",
      "",
      ({ services }, id) => services.database.sql("update decisions set completed = false where id = $1", [id]),
    ],
  ])("claims no pick %s", async (_, config, prepare) => {
    const world = await scene({ config: `spreadLoad: 0\n${config}` });
    const pull = await world.open();
    await prepare(world, (await world.decisions(pull))[0]?.id);
    const text = await lookUp(world, pull, "bob");
    expect(text).toMatch(/bob (can be asked|is already)/);
    expect(text).not.toMatch(/(is|was) (picked|chosen)/);
  });

  it("exists without a decision", async () => {
    const world = await scene();
    const path = `/repos/${world.repository.fullName}/pull`;
    expect(withoutTimes((await readSection(world, `${path}/12`, STORY)).rows).at(-1)).toBe("Merged.");
    const visitor = await signedInAt(world);
    for (const number of ["99", "9".repeat(12), "x"]) expect(await visitor.status(`${path}/${number}`)).toBe(404);
  });
});

it("reaches every older decision, by paging or by its pull request", async () => {
  const world = await scene();
  const pull = await world.open();
  await world.services.database.sql(
    `insert into decisions (repository_id, number, occasion, mode, goal, made_at, decision, completed)
     select repository_id, 1, 'command:' || copy, 'answer', goal, made_at, decision, true
     from decisions, generate_series(1, 70) copy where repository_id = $1`,
    [world.repository.id],
  );
  const path = `/repos/${world.repository.fullName}`;
  const pages = [await readSection(world, path, "Latest decisions")];
  while (pages.at(-1)!.links.at(-1)!.includes("before=")) {
    pages.push(await readSection(world, pages.at(-1)!.links.at(-1)!, "Newest first"));
  }
  expect(pages.map(({ rows }) => rows.length)).toEqual([12, 50, 9]);
  for (const typed of [`#${pull.number}`, `https://github.invalid${path}/pull/${pull.number}/files`]) {
    const found = await readSection(world, `${path}/decisions?${new URLSearchParams({ pull: typed })}`, "On #13");
    expect(found.rows).toHaveLength(1);
  }
});

it("keeps a private .github repository's config from an outside collaborator", async () => {
  const world = await scene({
    people: [...WRITERS, "contractor"],
    history: [...USUAL_HISTORY, ...changes(["secret-project/a.ts"], { dee: 12 })],
    privateDefaults: true,
    defaults: {
      [CONFIG]: `exclude: [bob]
skip: { labels: [embargo] }
rules:
  - { paths: ["secret-project/**"], reviewers: [fay] }
  - { paths: ["*/a.ts"], reviewers: [ORG/takeover] }`,
    },
  });
  const pull = await world.open({ files: ["api/a.ts", "secret-project/b.ts"] });
  await world.say(pull, "fay", "/suggest-reviewers decline");
  const path = `/repos/${world.repository.fullName}`;
  const decisions = (await world.decisions(pull)).map(({ id }) => `/decisions/${id}`);
  const paths = [
    ...decisions,
    `${path}/pull/1?person=bob`,
    `${path}/reviewers?paths=secret-project/b.ts api/a.ts`,
    `${path}/reviewers?paths=api/a.ts&labels=embargo`,
    path,
  ];
  const everything = async (login: string) => {
    const visitor = await signedInAt(world, login);
    return (await Promise.all(paths.map((page) => visitor.html(page)))).join();
  };
  const SECRETS = [
    /secret-project\/\*\*/,
    /takeover/,
    /excluded in the config/,
    /regular reviewers average/,
    /the label embargo/,
  ];
  const [outsider, insider] = [await everything("contractor"), await everything("ana")];
  expect(SECRETS.filter((secret) => secret.test(insider))).toEqual(SECRETS);
  expect(SECRETS.filter((secret) => secret.test(outsider))).toEqual([]);
  expect(outsider).toContain("picked by a rule");
});
