import { sum } from "simple-statistics";
import { job } from "#built/bot/job-catalogue.js";
import { plainClient } from "#built/github/client/plain-client.js";
import { listCollaborators } from "#built/github/people.js";
import { DAY, HOUR, MINUTE } from "#built/history/time.js";
import { type Rig, startRig } from "../../demo/rig.js";
import type { RepositoryHandle } from "../../stand-in/index.js";
import { type Figure, rounded } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";

/** The least that GitHub gives an installation each hour, of REST calls and of GraphQL points. */
const QUOTA = 5_000;
const SIZES = [
  { members: 50, teams: 10, repositories: 20, pulls: 20 },
  { members: 2_000, teams: 300, repositories: 500, pulls: 200 },
];
const TEAM_SIZE = 12;
const AT_ONCE = 10;

type Size = (typeof SIZES)[number];

/** Counts calls, so the app runs in this process, on a clock that is moved by hand. */
export async function* quota(fixtures: Fixtures): AsyncGenerator<Figure> {
  for (const size of SIZES) {
    const { database } = await fixtures.site(`quota-${size.members}`);
    const rig = await startRig({ startAt: Date.now(), env: { DATABASE_URL: database.connection.connectionString } });
    try {
      yield await measure(rig, size);
    } finally {
      await rig.stop();
    }
  }
}

async function measure(rig: Rig, size: Size): Promise<Figure> {
  const { github, clock } = rig;
  const repositories = populate(rig, size);
  const installationId = github.install("acme").id;
  await rig.settled();
  const pass = async (time: number, action: () => unknown): Promise<void> => {
    clock.now += time;
    await action();
    await rig.settled();
  };
  const catchUp = (): Promise<void> => rig.app.services.queue.add(job("installation", { installationId }));
  const spent = (): { calls: number; points: number } => {
    const made = github.calls.splice(0).filter(({ caller }) => caller === "installation");
    return {
      calls: made.filter(({ route }) => !route.includes("graphql")).length,
      points: sum(made.map(({ points }) => points)),
    };
  };
  spent();

  // Each is in a repository of its own, so that none finds access already read.
  for (let first = 0; first < size.pulls; first += AT_ONCE) {
    const batch = repositories.slice(first, first + AT_ONCE);
    await pass((HOUR * AT_ONCE) / size.pulls, () =>
      batch.map((one) => one.openPull({ author: "member0", files: ["src/a.ts"] })),
    );
    if (batch.some((one) => one.pull(2).requested.length === 0)) throw new Error("A pull request got no reviewers");
    if ((first + AT_ONCE) % (size.pulls / 2) > 0) continue;
    await pass(0, catchUp);
    await pass(0, () => github.organization("acme").team("team1").addMember(`joiner${first}`));
  }
  const busy = spent();
  for (let turn = 0; turn < 2; turn++) await pass(30 * MINUTE, catchUp);
  const idle = spent();

  await listCollaborators(plainClient(github.apiUrl, github.personalToken("owner")), {
    owner: "acme",
    name: "service0",
  });
  const [calls, points] = [busy.calls + idle.calls, busy.points + idle.points];
  return {
    what:
      `Quota for an hour of ${size.pulls} new pull requests and an idle hour, with ${rounded(size.members)} members ` +
      `who can all write, ${size.teams} teams and ${size.repositories} repositories`,
    measured: `${rounded(calls)} REST calls and ${rounded(points)} GraphQL points, of which idle: ${idle.calls} and ${idle.points}`,
    baseline: `${rounded(size.pulls * github.calls.length)} calls just to list each pull request's collaborators`,
    target: { text: `under ${rounded(QUOTA / 2)} of each`, met: Math.max(calls, points) < QUOTA / 2 },
  };
}

function populate({ github, clock }: Rig, size: Size): RepositoryHandle[] {
  const member = (position: number): string => `member${position % size.members}`;
  const members = Array.from({ length: size.members }, (_, position) => member(position));
  const membersOf = (team: number): string[] =>
    Array.from({ length: TEAM_SIZE }, (_, seat) => member(team * 7 + seat + 1));
  const organisation = github.createOrganization("acme", { members, owners: ["owner"], basePermission: "write" });
  for (let team = 0; team < size.teams; team++) organisation.createTeam(`team${team}`, { members: membersOf(team) });
  return Array.from({ length: size.repositories }, (_, position) => {
    const team = position % size.teams;
    const repository = github.createRepository(`acme/service${position}`, { private: true });
    organisation.team(`team${team}`).grant(repository.fullName);
    const at = clock.now - DAY;
    const reviews = membersOf(team)
      .slice(0, 3)
      .map((by) => ({ by, at }));
    const lists = { files: ["src/a.ts"], laterFiles: [], commits: [], reviews, comments: [], reviewComments: [] };
    github.importHistory(repository, [
      { number: 1, author: "member0", createdAt: at - HOUR, closedAt: at, merged: true, ...lists },
    ]);
    return repository;
  });
}
