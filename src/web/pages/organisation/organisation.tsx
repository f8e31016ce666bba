// This folder has the pages about a whole organisation and its people, which only members can open.
import { listConfigStates } from "../../../store/dashboard/health.js";
import { findTrouble } from "../../../store/trouble.js";
import { Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { counted } from "../../components/format.js";
import { readAbsences } from "../absences/absences.js";
import { Away, peopleAway } from "../absences/away.js";
import { Frame } from "../frame.js";
import { ConfigErrors, Failures, RepositoryTable, recentFailures, Troubles } from "../health.js";
import { Evenness, OpenReviews, readRequests } from "../load.js";
import { readWaiting } from "../open-work.js";
import { absencesPath, ownerNamedIn, ownerPath, type PageRequest } from "../page.js";
import { compareTeams, readTeams } from "../teams/teams.js";
import { TeamComparison } from "../teams/times.js";
import { Waiting } from "../waiting.js";
import { onePersonSection } from "./reliance.js";

export async function organisationPage(request: PageRequest): Promise<Markup | undefined> {
  const owner = ownerNamedIn(request);
  if (!owner?.isMember) return undefined;
  const { services, site } = request;
  const { sql } = services.database;
  const { repositories } = owner;
  const ids = repositories.map(({ id }) => id);
  const configs = await listConfigStates(sql, ids);
  const waiting = readWaiting(services, repositories);
  const [trouble, failures, pulls, teams, requests, onePerson, away] = await Promise.all([
    findTrouble(sql, ids),
    recentFailures(services, repositories),
    waiting,
    // The teams come from GitHub, and this page must still say what is wrong while GitHub cannot be reached.
    readTeams(services, owner).then(
      async (teams) => compareTeams(services, owner, teams, await waiting),
      () => [],
    ),
    readRequests(services, repositories),
    onePersonSection(request, repositories),
    readAbsences(services, owner, configs),
  ]);
  const now = services.clock();
  return (
    <Frame request={request} title={owner.login}>
      <header>
        <h1>{owner.login}</h1>
        <p class="muted">
          Figures cover the {counted(repositories.length, "repository", "repositories")} that you can see.
        </p>
      </header>
      <Troubles trouble={trouble} />
      <ConfigErrors owner={owner} repositories={repositories} configs={configs} />
      <Waiting request={request} waiting={pulls} path={`${ownerPath(site, owner)}/waiting`} />
      <div class="pair">
        <OpenReviews site={site} owner={owner} pulls={pulls} now={now} away={peopleAway(away, now)} />
        <Evenness requests={requests} />
      </div>
      <TeamComparison {...{ site, owner, teams, now }} />
      <Away away={away} now={now} path={absencesPath(site, owner)} />
      {onePerson}
      <Section title="Repositories">
        <RepositoryTable site={site} owner={owner} configs={configs} />
      </Section>
      <Failures failures={failures} repositories={repositories} />
    </Frame>
  );
}
