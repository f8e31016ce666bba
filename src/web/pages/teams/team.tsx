// A team's page: what waits for it, how its requests fall on its members, and how long it takes to review.

import { DateTime } from "luxon";
import { nameKey } from "../../../history/people.js";
import type { Time } from "../../../history/time.js";
import type { Team } from "../../../policy/types.js";
import { listConfigStates } from "../../../store/dashboard/health.js";
import type { Owner } from "../../auth/viewers.js";
import type { Markup } from "../../components/document.js";
import { counted } from "../../components/format.js";
import { readAbsences } from "../absences/absences.js";
import { peopleAway } from "../absences/away.js";
import { Breadcrumb, Frame } from "../frame.js";
import { Evenness, OpenReviews, readRequests } from "../load.js";
import { readWaiting, type WaitingPull } from "../open-work.js";
import { ownerNamedIn, type PageRequest, teamPath } from "../page.js";
import { Waiting, WaitingPage } from "../waiting.js";
import { findTeam, groupByTeam } from "./teams.js";
import { MonthlyTimes } from "./times.js";

const MONTHS = 12;

export async function teamPage(request: PageRequest): Promise<Markup | undefined> {
  const found = await teamNamedIn(request);
  if (!found) return undefined;
  const { owner, team } = found;
  const { services, site } = request;
  const { repositories } = owner;
  const now = services.clock();
  const configs = await listConfigStates(
    services.database.sql,
    repositories.map(({ id }) => id),
  );
  const [waiting, everyones, months, away] = await Promise.all([
    readWaitingFor(request, owner, team),
    readRequests(services, repositories),
    services.teamTimes.of(repositories, [team], monthsUpTo(now)),
    readAbsences(services, owner, configs),
  ]);
  const byLogin = new Map(everyones.map((each) => [nameKey(each.login), each]));
  const requests = team.members
    .map((login) => byLogin.get(nameKey(login)) ?? { login, latest: 0, previous: 0 })
    .sort((first, second) => second.latest - first.latest || first.login.localeCompare(second.login));
  return (
    <Frame request={request} title={`${owner.login}/${team.slug}`}>
      <header>
        <Breadcrumb request={request} owner={owner} here={team.slug} />
        <h1>{team.slug}</h1>
        <p class="muted">
          A team of {counted(team.members.length, "person", "people")}. Figures cover the{" "}
          {counted(repositories.length, "repository", "repositories")} that you can see.
        </p>
      </header>
      <Waiting
        request={request}
        waiting={waiting}
        path={`${teamPath(site, owner, team.slug)}/waiting`}
        lead="Pull requests that wait for this team or one of its members. Urgent ones come first, and then the longest wait."
      />
      <div class="pair">
        <OpenReviews {...{ site, owner, now }} pulls={waiting} away={peopleAway(away, now)} among={team.members} />
        <Evenness requests={requests} over="the team's members" />
      </div>
      <MonthlyTimes months={months} members={team.members.length} />
    </Frame>
  );
}

export async function teamWaitingPage(request: PageRequest): Promise<Markup | undefined> {
  const found = await teamNamedIn(request);
  if (!found) return undefined;
  const { owner, team } = found;
  const here = [<a href={teamPath(request.site, owner, team.slug)}>{team.slug}</a>, " / Waiting"];
  return (
    <WaitingPage
      request={request}
      waiting={await readWaitingFor(request, owner, team)}
      breadcrumb={<Breadcrumb request={request} owner={owner} here={here} />}
    />
  );
}

async function teamNamedIn(request: PageRequest): Promise<{ owner: Owner; team: Team } | undefined> {
  const owner = ownerNamedIn(request);
  if (!owner?.isMember) return undefined;
  const team = await findTeam(request.services, owner, request.parameters.team!);
  return team && { owner, team };
}

async function readWaitingFor({ services }: PageRequest, owner: Owner, team: Team): Promise<WaitingPull[]> {
  return groupByTeam([team], await readWaiting(services, owner.repositories)).get(team)!;
}

/** Returns the start of each month in UTC, ending with this one. */
function monthsUpTo(now: Time): Time[] {
  const latest = DateTime.fromMillis(now, { zone: "utc" }).startOf("month");
  return Array.from({ length: MONTHS }, (_, position) => latest.minus({ months: MONTHS - 1 - position }).toMillis());
}
