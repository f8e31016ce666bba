import { inflateRawSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { DAY, MINUTE } from "../../src/history/time.js";
import { emptyDecision } from "../../src/policy/review-state/decision-log.js";
import { commentBody } from "../../src/token/comment-header.js";
import { scratchFolder } from "../cli/spawn.js";
import { botComments, CONFIG, commentEvent, pullEvent, SCHEDULE, startScene, WRITERS } from "./scene.js";

const spent = (github) => github.calls.reduce((sum, { points }) => sum + (points || 1), 0);
const ONE = "count: 1\nspreadLoad: 0\n";

describe("a pull request", () => {
  it("from a fork gets its reviewers, one comment, a summary and outputs, and a rerun changes nothing", async () => {
    const { open, action, pinged, writes } = await startScene();
    const pull = open({ author: "stranger", fork: true, title: "$(touch pwned) ::error::x" });
    const first = await action(pullEvent(pull));
    expect(first).toMatchObject({ status: 0, outputs: { reviewers: ["bob", "cy"], "team-reviewers": [] } });
    expect(pull.requested).toEqual(["bob", "cy"]);
    expect(first.summary).toMatch(/Requested bob, cy on #13.*> Asked to review.*need the app/s);
    expect(first.log).not.toMatch(/::(error|warning)/);

    pull.removeRequest("cy", "bob");
    const before = writes();
    expect(await action(pullEvent(pull), { cache: scratchFolder() })).toMatchObject({
      status: 0,
      outputs: { reviewers: [] },
    });
    expect([writes(), pinged(pull), botComments(pull).length]).toEqual([before, ["bob", "cy"], 1]);
  });

  it("that is old is served once an edit ends its skip, and not after any other edit", async () => {
    const { open, action, clock } = await startScene({ config: ONE });
    clock.lag = 5 * DAY;
    const [typo, unfinished] = [open({ title: "Cahce" }), open({ title: "WIP: cache" })];
    clock.lag = 10 * MINUTE;
    const edited = (pull) => action(pullEvent(pull.edit({ title: "Cache" }), "edited"));
    expect((await edited(typo)).outputs.reviewers).toEqual([]);
    expect((await edited(unfinished)).outputs.reviewers).toEqual(["bob"]);
  });

  it("from Dependabot, with a read-only token, is only reported, and the schedule then serves it", async () => {
    const { github, open, action } = await startScene({ private: true });
    const pull = open({ author: "dependabot[bot]" });
    const readOnly = await action(pullEvent(pull), { token: github.workflowToken("acme/api", { readOnly: true }) });
    expect([readOnly.status, pull.requested, pull.comments]).toEqual([0, [], []]);
    expect(readOnly.log).toMatch(/::warning::The token may only read/);
    expect(readOnly.summary).toMatch(/Would request \w+, \w+ on #13/);
    await action(SCHEDULE);
    expect([pull.requested, botComments(pull).length]).toEqual([readOnly.outputs.reviewers, 1]);
  });

  it("is decided within a tenth of the quota with no cache, and for far less after a scheduled run", async () => {
    const areas = [{ directory: "api", files: ["a.ts", "b.ts"], people: WRITERS }];
    const history = generateHistory({ areas, pulls: 500, days: 600, endsAt: Date.now() - DAY, seed: 2 });
    // Each rename costs a call of its own.
    for (const pull of history.filter(({ number }) => number % 4 === 0))
      pull.renames = [{ from: "old.ts", to: pull.files[0] }];
    const { github, open, action } = await startScene({ history });
    const cold = await action(pullEvent(open()));
    expect(cold.outputs.reviewers).toHaveLength(2);
    expect(cold.summary).toMatch(/Read \d+ pull requests: the newest, back to/);
    expect(spent(github)).toBeLessThanOrEqual(100);

    await action(SCHEDULE);
    github.calls.length = 0;
    expect((await action(pullEvent(open()))).summary).toContain("Read 502 pull requests: all of the last two years");
    expect(spent(github)).toBeLessThanOrEqual(20);
  });

  it("is left for later when there is no cache and hardly any quota", async () => {
    const { github, open, action, writes } = await startScene();
    github.quotas.set("acme/api", { remaining: 20 });
    const { status, log } = await action(pullEvent(open()));
    expect([status, writes(), log]).toEqual([1, 0, expect.stringContaining("too little of this hour's quota")]);
  });

  it("keeps one comment and one set of reviewers when runs overlap", async () => {
    const { github, open, action, pinged } = await startScene();
    const pull = open();
    const holds = [1, 2].map(() =>
      github.faults.hold({ route: "issues/{issue_number}/comments", method: "POST", when: "before" }),
    );
    const asking = [1, 2].map(() => github.faults.hold({ route: "requested_reviewers", when: "before" }));
    const runs = [action(pullEvent(pull)), action(pullEvent(pull))];
    for (const pair of [asking, holds]) {
      await Promise.all(pair.map(({ reached }) => reached));
      for (const { release } of pair) release();
    }
    expect((await Promise.all(runs)).map(({ status }) => status)).toEqual([0, 0]);
    expect([pinged(pull), botComments(pull).length]).toEqual([["bob", "cy"], 1]);
  });

  it("counts someone who is requested while the history is being read", async () => {
    const { github, open, action } = await startScene();
    const pull = open();
    const checking = github.faults.hold({ route: "permission" });
    const running = action(pullEvent(pull));
    await checking.reached;
    pull.request("fay");
    checking.release();
    await running;
    expect(pull.requested).toEqual(["fay", "bob"]);
  });

  it("finishes after GitHub fails on the comment, without asking twice", async () => {
    const { github, open, action, pinged } = await startScene();
    const pull = open();
    github.faults.fail({ route: "issues/{issue_number}/comments", method: "POST", status: 502 });
    await action(pullEvent(pull));
    expect([pinged(pull), botComments(pull).map(({ body }) => /reviewed 12 of/.test(body))]).toEqual([
      ["bob", "cy"],
      [true],
    ]);
  });

  it("waits while it is a draft, and is left alone by a dry run", async () => {
    const { open, action, writes } = await startScene();
    const pull = open({ draft: true });
    expect((await action(pullEvent(pull))).summary).toMatch(/skipped because.*draft/);
    pull.ready();
    const dry = await action(pullEvent(pull, "ready_for_review"), { env: { INPUT_DRY_RUN: "true" } });
    expect([dry.outputs.reviewers, writes()]).toEqual([["bob", "cy"], 0]);
  });

  it("fails with the line of a broken config, and asks nobody", async () => {
    const { open, action, writes } = await startScene({ config: "exclud: [bob]" });
    const { status, log } = await action(pullEvent(open()));
    expect([status, writes()]).toEqual([1, 0]);
    expect(log).toMatch(/::error::The config is broken.*line 1/);
  });
});

describe("teams, which GITHUB_TOKEN cannot read", () => {
  const teams = { leads: { members: ["bob"] } };

  it.each([
    "exclude: [acme/leads]",
    "teams: { busy: [acme/leads] }\nabsences: [{ who: busy }]",
    "skip: { authors: [acme/leads] }",
  ])("are never guessed at in %s", async (config) => {
    const { open, action, writes } = await startScene({ teams, config });
    const { status, summary } = await action(pullEvent(open()));
    expect([status, writes()]).toEqual([1, 0]);
    expect(summary).toMatch(/acme\/leads.*read:org/);
  });

  it("work with a stronger token", async () => {
    const { github, open, action } = await startScene({ teams, config: "exclude: [acme/leads]" });
    const { outputs } = await action(pullEvent(open()), { token: github.personalToken("fay") });
    expect(outputs.reviewers).toEqual(["cy", "dee"]);
  });

  it("hold a place when CODEOWNERS requests one, and the summary says what is missing", async () => {
    const { open, action } = await startScene({ teams, files: { CODEOWNERS: "* @acme/leads" } });
    const pull = open();
    const { summary } = await action(pullEvent(pull));
    expect(pull.requested).toEqual(["acme/leads", "bob"]);
    expect(summary).toMatch(/CODEOWNERS names acme\/leads.*read:org/);
    expect(botComments(pull)[0].body).not.toMatch(/nobody/i);
  });
});

describe("commands", () => {
  it.each(["", "comment: false"])("reroll once, however often the run is repeated, with %j", async (config) => {
    const { open, action, pinged, clock } = await startScene({ config: ONE + config });
    const pull = open();
    await action(pullEvent(pull));
    clock.lag -= MINUTE;
    const command = pull.comment("ana", "/suggest-reviewers reroll");
    for (const event of [commentEvent(command), commentEvent(command), pullEvent(pull)]) await action(event);
    expect([pull.requested, pinged(pull), command.reactions]).toEqual([["cy"], ["bob", "cy"], ["+1"]]);
    expect(botComments(pull).map(({ body }) => /`cy`\*\* reviewed/.test(body))).toEqual(config ? [] : [true]);
  });

  it("answer with a table, say that away needs the app, and pass over other comments without a call", async () => {
    const { github, open, action } = await startScene({ config: "mode: suggest" });
    const pull = open({ draft: true });
    await action(commentEvent(pull.comment("bob", "Looks fine. `/suggest-reviewers` is handy.")));
    expect(github.calls).toEqual([]);
    await action(commentEvent(pull.comment("bob", "/suggest-reviewers")));
    await action(commentEvent(pull.comment("bob", "/suggest-reviewers away")));
    expect(botComments(pull).map(({ body }) => body)).toEqual([
      expect.stringMatching(/\| 1 \| `bob`/),
      expect.stringMatching(/need the Reviewgraph app/),
    ]);
  });

  it("from strangers cannot use up the quota", async () => {
    const { github, open, action } = await startScene();
    const pull = open();
    github.quotas.set("acme/api", { remaining: 300 });
    await action(commentEvent(pull.comment("stranger", "/suggest-reviewers")));
    expect([spent(github), botComments(pull)]).toEqual([2, []]);
  });
});

describe("what it remembers", () => {
  // The bot asks nobody where its first decision was only a suggestion.
  const served = [
    { trigger: "automatic", mode: "suggest", goal: { kind: "fill" }, madeAt: 1, decision: emptyDecision() },
  ];
  const head = { sha: "abc", pushedAt: 1 };
  const forged = commentBody("picks", "Done.", { decisions: served, head });

  it("cannot be forged by a stranger, an editor or a quotation", async () => {
    const { open, action } = await startScene();
    const pull = open();
    const strangers = pull.comment("stranger", forged);
    pull.comment("github-actions[bot]", `You wrote:\n${forged}`);
    pull.comment("github-actions[bot]", commentBody("guests", forged, { decisions: [], head }));
    pull.comment("github-actions[bot]", "Build passed.").edit(forged.replace("picks", "other"), "bob");
    await action(pullEvent(pull));
    expect([pull.requested, strangers.body]).toEqual([["bob", "cy"], forged]);

    const control = open();
    control.comment("github-actions[bot]", forged);
    await action(pullEvent(control));
    expect(control.requested).toEqual([]);
  });

  it("holds nothing from a private config, in a public comment or log", async () => {
    const { github, open, action } = await startScene({
      teams: { "hush-team": { members: ["dee", "fay"], secret: true } },
    });
    const config =
      "rules: [{ paths: ['hush-path/**', 'api/**'], reviewers: [acme/hush-team] }]\nfallback: [acme/hush-gone]";
    github.createRepository("acme/.github", { private: true, collaborators: ["fay"], files: { [CONFIG]: config } });
    const pull = open();
    const { log, summary } = await action(pullEvent(pull), { token: github.personalToken("fay") });
    expect(pull.requested).toContain("dee");
    const [{ body }] = pull.comments;
    const hidden = inflateRawSync(Buffer.from(/<!-- log (\S+) -->/.exec(body)[1], "base64")).toString();
    expect(hidden).toContain('"dee"');
    expect([log, summary, body, hidden].join()).not.toMatch(/hush|api\/\*\*/);
  });

  it("leaves a deleted comment deleted", async () => {
    const { open, action, clock } = await startScene({ config: ONE });
    const pull = open();
    await action(pullEvent(pull));
    botComments(pull)[0].delete();
    clock.lag -= MINUTE;
    await action(commentEvent(pull.comment("ana", "/suggest-reviewers reroll")));
    expect([pull.requested, botComments(pull)]).toEqual([["cy"], []]);
  });
});

describe("a scheduled run", () => {
  it("passes over a pull request that was deleted after it was cached", async () => {
    const { repository, open, action } = await startScene();
    const spam = open({ draft: true });
    await action(SCHEDULE);
    repository.state.pulls.delete(spam.number);
    const pull = open();
    expect([(await action(SCHEDULE)).status, pull.requested]).toEqual([0, ["bob", "cy"]]);
  });

  it.each(["", "comment: false"])("replaces a silent pick once, and one who stepped down, with %j", async (config) => {
    const { open, action, clock, pinged } = await startScene({ config: `${ONE}replaceAfterWorkingDays: 1\n${config}` });
    // Whatever the weekday, a request this old is too stale to be replaced for silence.
    clock.lag = 11 * DAY;
    const pull = open();
    await action(pullEvent(pull));
    clock.lag = 8 * DAY;
    pull.removeRequest("bob", "bob");
    clock.lag = 5 * DAY;
    await action(SCHEDULE);
    clock.lag = 4 * DAY;
    for (const _ of [1, 2]) await action(SCHEDULE);
    expect([pinged(pull), pull.requested]).toEqual([["bob", "cy", "dee"], ["dee"]]);
  });

  it("reminds once, leaves old pull requests alone, and spreads the new ones", async () => {
    const { github, open, action, clock } = await startScene({
      config: "count: 1\nspreadLoad: 5\nremindAfterWorkingDays: 1",
    });
    clock.lag = 4 * DAY;
    const [waiting, old] = [open(), open()];
    await action(pullEvent(waiting));
    clock.lag = 10 * MINUTE;
    const missed = Array.from({ length: 5 }, () => open());
    for (const _ of [1, 2]) await action(SCHEDULE);
    expect(github.notifications.filter(({ kind }) => kind === "mention").map(({ to }) => to)).toEqual(
      waiting.requested,
    );
    expect(old.requested).toEqual([]);
    expect(missed.map(({ requested }) => requested.length)).toEqual([1, 1, 1, 1, 1]);
    expect(new Set(missed.flatMap(({ requested }) => requested)).size).toBeGreaterThan(1);
  });
});
