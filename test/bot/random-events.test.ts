import fc from "fast-check";
import { expect, it } from "vitest";
import { DAY } from "../../src/history/time.js";
import { changes, useScenes } from "./scene.js";

const scene = useScenes();

const TEAM = ["ana", "bob", "cy", "dee", "fay", "gus", "hal", "ivy"];
const GROUPS = { auth: ["cy", "gus", "hal"], data: ["dee", "ivy"], security: ["fay", "hal"] };
// They have reviewed more than anyone: an outsider, a reader, someone excluded and a listed bot.
const NEVER = ["eli", "rita", "max", "dep-updater"];
const AUTHORS = ["ana", "bob", "eli"];
const SETTINGS = {
  config:
    "exclude: [MAX]\nbots: [dep-updater]\nskip: { labels: [hold] }\nfallback: [eli, rita, max, ana]\nmaxReviewers: 12\n" +
    `rules: [{ labels: [security], reviewers: [${GROUPS.security}] }]\nreplaceAfterWorkingDays: 2`,
  teams: { auth: { members: GROUPS.auth }, data: { members: GROUPS.data } },
  files: { CODEOWNERS: "/auth/ @ORG/auth" },
  people: { ...Object.fromEntries([...TEAM, "max", "dep-updater"].map((login) => [login, "write"])), rita: "read" },
  history: changes(
    ["api/a.ts"],
    Object.fromEntries([...NEVER.map((login) => [login, 12]), ...TEAM.map((login, rank) => [login, 10 - rank])]),
    { author: "oli" },
  ),
};

const command = (words) => (pull, who) => pull.comment(who, `/suggest-reviewers ${words}`);
const isAuthor = (pull, who) => pull.state.author.login === who;
const personOn = (pull) => pull.requested.find((name) => !name.includes("/"));
const ON_A_PULL = {
  flipDraft: (pull) => (pull.state.draft ? pull.ready() : pull.convertToDraft()),
  flipHold: (pull) => (pull.state.labels.includes("hold") ? pull.unlabel("hold") : pull.label("hold")),
  closeAndReopen: (pull) => pull.close().reopen(),
  push: (pull) => pull.push(),
  request: (pull, who) => isAuthor(pull, who) || pull.request(who),
  remove: (pull) => pull.removeRequest(pull.requested.slice(0, 1)),
  review: (pull, who) => pull.review(personOn(pull) ?? who, "commented"),
  fill: command("request"),
  oneMore: command("request 1"),
  reroll: command("reroll"),
  approve: (pull) => personOn(pull) && pull.review(personOn(pull)),
  stepDown: (pull) => personOn(pull) && pull.removeOwnRequest(personOn(pull)),
  decline: (pull, who) => command("decline")(pull, personOn(pull) ?? who),
  pushIntoTeam: (pull) => pull.push({ files: ["auth/a.ts"] }),
  labelForRule: (pull) => pull.label("security"),
  requestTeam: (pull) => pull.request(`${pull.state.repository.owner.login}/data`),
  editCommand: (pull, who) => command("request 1")(pull, who).edit("/suggest-reviewers request 1\nThanks!"),
};

const member = fc.constantFrom(...TEAM);
const step = fc.record({
  action: fc.constantFrom(...Object.keys(ON_A_PULL)),
  pull: fc.nat(AUTHORS.length - 1),
  who: fc.oneof({ arbitrary: member, weight: 4 }, fc.constant("eli")),
});
const burst = fc.record({
  leaving: fc.record({ who: member, how: fc.constantFrom("away", "busy", "demoted", "removed") }),
  steps: fc.array(step, { minLength: 8, maxLength: 14 }),
  newGroup: fc.constantFrom("pushIntoTeam", "labelForRule", "requestTeam"),
  days: fc.nat(3),
  isBack: fc.boolean(),
});
const story = fc.record({
  drafts: fc.array(fc.constantFrom(false, false, true), { minLength: AUTHORS.length, maxLength: AUTHORS.length }),
  bursts: fc.array(burst, { minLength: 3, maxLength: 3 }),
  failingBurst: fc.nat(2),
  failingRoute: fc.constantFrom("requested_reviewers", /requested_reviewers|^POST .*comments$/),
});

/** Returns whether they went away, and so can come back. */
async function makeIneligible({ github, repository, organisation, say, settle }, lobby, { who, how }) {
  if (how === "away" && (await say(lobby, who, "/suggest-reviewers away")).reactions[0] === "+1") return true;
  if (how === "busy") github.user(who).setBusy();
  else if (how === "removed" || Object.values(GROUPS).flat().includes(who)) {
    repository.removeCollaborator(who);
    if (organisation.state.members.has(github.user(who).state)) organisation.removeMember(who);
  } else {
    // The hard case: the app is not told, and GitHub would still accept the request.
    github.webhooks.drop({ event: "member.edited" });
    repository.addCollaborator(who, "triage");
  }
  await settle();
  return false;
}

/** The groups that a pull request needs now, and that have someone to give and nobody on it. */
function strandedGroups(pull, ineligible) {
  const { author, labels, draft, reviews, timeline } = pull.state;
  if (draft || labels.includes("hold")) return [];
  const eventsOf = (kind) => timeline.filter((event) => event.kind === kind);
  const takenOff = eventsOf("ReviewRequestRemovedEvent").filter(
    ({ actor, reviewer }) => actor !== reviewer && actor.type === "User",
  );
  const reviewers = reviews.map((review) => review.author.login);
  const present = [...pull.requested, ...reviewers, ...takenOff.map(({ reviewer }) => reviewer.login)];
  const used = [author.login, ...ineligible, ...eventsOf("ReviewRequestedEvent").map(({ reviewer }) => reviewer.login)];
  const needed = [
    ...pull.requested.flatMap((name) => name.split("/").slice(1)),
    ...labels.filter((label) => label in GROUPS),
  ];
  return needed.filter(
    (group) =>
      !GROUPS[group].some((login) => present.includes(login)) && GROUPS[group].some((login) => !used.includes(login)),
  );
}

it("asks nobody ineligible or twice, strands no group and then rests, whatever happens and however it is delivered", async () => {
  const seen = { pings: 0, failedWrites: 0, followUps: new Set() };
  const play = async ({ drafts, bursts, failingBurst, failingRoute }) => {
    const stage = await scene(SETTINGS);
    const { github, repository, settle } = stage;
    for (const login of TEAM) github.user(login).setBusy(false);
    const lobby = await stage.open({ draft: true });
    await stage.say(lobby, "ana", "/suggest-reviewers");
    const ineligible = new Set(NEVER);
    const pulls = [];

    for (const [position, { leaving, steps, newGroup, days, isBack }] of bursts.entries()) {
      const known = github.notifications.length;
      const canReturn = (await makeIneligible(stage, lobby, leaving)) && !ineligible.has(leaving.who);
      ineligible.add(leaving.who);
      github.webhooks.duplicate({ rate: 0.3 });
      github.webhooks.hold();
      if (position === 0) {
        for (const [index, author] of AUTHORS.entries())
          pulls.push(repository.openPull({ author, draft: drafts[index], files: ["api/a.ts"] }));
      }
      for (const { action, pull, who } of steps) ON_A_PULL[action](pulls[pull], who);
      if (position > 0) for (const pull of pulls) ON_A_PULL[newGroup](pull);
      if (position === failingBurst) github.faults.fail({ route: failingRoute, when: "after", times: 2 });
      github.webhooks.release({ order: "shuffled" });
      await settle();
      github.faults.clear();
      github.webhooks.clear();
      stage.clock.now += days * DAY;
      await stage.catchUp();

      for (const [index, { to, number, by, kind }] of github.notifications.entries()) {
        if (index < known || !by.endsWith("[bot]") || kind === "mention") continue;
        const pull = repository.pull(number);
        const earlier = github.notifications
          .slice(0, index)
          .filter((ping) => ping.repository === repository.fullName && ping.number === number);
        const askedAt = github.notifications[index].at;
        const reviewers = pull.state.reviews
          .filter(({ submittedAt }) => submittedAt < askedAt)
          .map(({ author }) => author.login);
        expect([...ineligible, pull.state.author.login, ...reviewers]).not.toContain(to);
        expect(earlier.map((ping) => ping.to)).not.toContain(to);
        seen.pings++;
      }
      if (canReturn && isBack) {
        await stage.say(lobby, leaving.who, "/suggest-reviewers back");
        ineligible.delete(leaving.who);
      }
      for (const pull of pulls) expect(strandedGroups(pull, ineligible)).toEqual([]);

      const settled = github.calls.length;
      for (const pull of pulls) pull.label(`nudge-${position}`);
      await stage.catchUp();
      expect(github.calls.slice(settled).filter(({ route }) => /^(?!GET).*\/repos\//.test(route))).toEqual([]);
    }
    for (const pull of pulls) {
      const markers = pull.appComments.map(({ body }) => body.split("\n")[0]);
      expect(markers).toEqual([...new Set(markers)]);
      const decisions = await stage.decisions(pull);
      expect(decisions.filter(({ completed }) => !completed)).toEqual([]);
      for (const { goal } of decisions) seen.followUps.add(goal.reason ?? goal.kind);
    }
    const mentioned = github.notifications.splice(0).filter(({ kind }) => kind === "mention");
    expect(new Set(mentioned.map(({ number }) => number)).size).toBe(mentioned.length);
    seen.failedWrites = github.calls.filter(({ status }) => status === 502).length;
  };

  await fc.assert(fc.asyncProperty(story, play), {
    seed: 2026,
    numRuns: 6,
    endOnFailure: true,
  });
  expect(seen.pings).toBeGreaterThan(20);
  expect([...seen.followUps]).toEqual(expect.arrayContaining(["refill", "declined", "silent"]));
  expect(seen.failedWrites).toBeGreaterThan(2);
});
