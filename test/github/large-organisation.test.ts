import { describe, expect, it } from "vitest";
import { HOUR, MINUTE } from "../../src/history/time.js";
import { findRepository } from "../../src/store/repositories.js";
import { collaboratorsOf } from "../../stand-in/state/access.js";
import { seededRandom } from "../../stand-in/state/chance.js";
import { useScenes } from "../bot/scene.js";

const scene = useScenes();
const STAFF = Array.from({ length: 320 }, (_, number) => `staff${number}`);
const LEVELS = { read: "read", triage: "read", write: "write", maintain: "maintain", admin: "maintain" };

/** 325 members and 41 teams, made before the app is installed. `core` has bob and cy, and `all` has the staff. */
async function large({ base = "read", before = () => {}, ...options } = {}) {
  const { github } = await scene({ history: [] });
  return scene({
    ...options,
    before(repository) {
      const organisation = github.organization(repository.state.owner.login);
      organisation.state.basePermission = base;
      const writing = { [repository.fullName]: "write" };
      organisation.createTeam("all", { members: STAFF });
      organisation.createTeam("core", { members: ["bob", "cy"], repositories: writing });
      for (let team = 0; team < 39; team++) {
        const members = STAFF.slice(team * 8, team * 8 + 8);
        organisation.createTeam(`team${team}`, { members, parent: team % 5 === 1 ? `team${team - 1}` : undefined });
      }
      before(github);
    },
  });
}

const directoryOf = async ({ services, repository }) =>
  services.directories.of(await findRepository(services.database.sql, repository.id));

describe("when GitHub gives up on large queries", () => {
  it.each([
    ["too many nodes", ({ faults }) => faults.limitNodes(700)],
    ["a long list of teams", ({ faults }) => faults.timeOutAbove(10, { field: "teams" })],
    ["a long list of members", ({ faults }) => faults.timeOutAbove(30, { field: "members" })],
    ["any long list", ({ faults }) => faults.timeOutAbove(25, { status: 504 })],
  ])("reads the teams whole in spite of %s", async (_what, before) => {
    const here = await large({ before });
    const { teams } = await directoryOf(here);
    expect([teams.length, teams.find(({ slug }) => slug === "all").members]).toEqual([41, STAFF]);
  });

  it("asks and replies from the last known teams and access", async () => {
    const here = await large({ config: "exclude: [ORG/core]" });
    await here.open();
    here.github.faults.partialData({ field: "teams", rate: 1 });
    here.github.faults.fail({ route: /collaborators$/, rate: 1 });
    here.organisation.createTeam("new");
    here.clock.now += 2 * HOUR;
    const pull = await here.open();
    expect(pull.requested).toEqual(["dee", "fay"]);
    expect((await here.say(pull, "ana", "/suggest-reviewers why dee")).reply).toContain("dee");

    here.github.faults.clear();
    here.clock.now += MINUTE;
    expect((await directoryOf(here)).teams.map(({ slug }) => slug)).toContain("new");
  });
});

it.each(["read", "write"])(
  "makes a pull request wait for four calls about access, where members can %s",
  async (base) => {
    const here = await large({ base });
    const callsFor = async (change) => {
      here.github.calls.length = 0;
      await here.settle(change());
      expect((await here.open()).requested).toHaveLength(2);
      return here.github.calls.filter(({ route, body }) => /collaborators$|organization\(/.test(body.query ?? route));
    };
    expect(await callsFor(() => {})).toHaveLength(4);
    here.clock.now += 20 * MINUTE;
    expect(await callsFor(() => {})).toHaveLength(0);
    // That one team's members and access.
    expect(await callsFor(() => here.organisation.team("core").addMember("staff1"))).toHaveLength(2);
    expect(await callsFor(() => here.organisation.addMember("newcomer"))).toHaveLength(0);
  },
);

it.each([
  ["none", 1],
  ["read", 2],
  ["write", 3],
])("agrees with GitHub's own list after every change, where members can do %s", async (base, seed) => {
  const here = await large({ base, history: [] });
  const { organisation, repository } = here;
  const random = seededRandom(seed);
  const any = (list) => list[Math.floor(random() * list.length)];
  const someone = () => any(["bob", "cy", "staff1", "staff9", "outsider", "joiner"]);
  const team = () => any(organisation.state.teams.slice(0, 5).map(({ slug }) => organisation.team(slug)));
  const role = () => any(["read", "write", "maintain"]);
  const changes = [
    () => team().addMember(someone()),
    () => team().removeMember(someone()),
    () => team().grant(repository.fullName, role()),
    () => team().revoke(repository.fullName),
    () => any([() => team().delete(), () => organisation.addMember(`owner${random()}`, "admin")])(),
    () => repository.addCollaborator(someone(), role()),
    () => repository.removeCollaborator(someone()),
    () => organisation.removeMember(any([...organisation.state.members.keys()].slice(1, 8)).login),
  ];
  for (let step = 0; step < 30; step++) {
    await here.settle(any(changes)());
    const truth = collaboratorsOf(repository.state).map(([{ login }, level]) => [login, LEVELS[level]]);
    expect((await directoryOf(here)).access).toEqual(new Map(truth));
  }
});

it("lists whoever has access by a way that it cannot work out", async () => {
  const here = await large();
  // No event tells of this, and the teams that were read do not explain it.
  here.organisation.state.members.set(here.github.user("staff5").state, "admin");
  here.organisation.team("core").state.members.delete(here.github.user("bob").state);
  here.repository.state.collaborators.delete(here.github.user("bob").state);
  here.organisation.team("core").state.members.add(here.github.user("staff6").state);
  const { access } = await directoryOf(here);
  expect(["staff5", "staff6", "bob"].map((login) => access.get(login))).toEqual(["maintain", "write", "read"]);
});

it("follows a rename, which sends no event", async () => {
  const here = await large({ people: ["ana"], config: "{ count: 1, pool: [ORG/team2] }", history: [] });
  here.organisation.team("team2").grant(here.repository.fullName);
  for (const login of STAFF.slice(17, 24)) here.organisation.team("team2").removeMember(login);
  await here.settle();
  await directoryOf(here);
  here.github.user("staff16").rename("renamed");
  expect((await here.open()).requested).toEqual(["renamed"]);
});
