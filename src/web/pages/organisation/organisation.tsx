import { listConfigStates } from "../../../store/dashboard/health.js";
import { findTrouble } from "../../../store/trouble.js";
import { Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { counted } from "../../components/format.js";
import { Frame } from "../frame.js";
import { ConfigErrors, Failures, RepositoryTable, recentFailures, Troubles } from "../health.js";
import { Evenness, OpenReviews, readRequests } from "../load.js";

import { readWaiting } from "../open-work.js";

import { ownerNamedIn, ownerPath, type PageRequest } from "../page.js";
import { Waiting } from "../waiting.js";
import { Away, findAbsentees } from "./away.js";
import { onePersonSection } from "./reliance.js";

export async function organisationPage(request: PageRequest): Promise<Markup | undefined> {
  const owner = ownerNamedIn(request);
  if (!owner?.isMember) return undefined;
  const { services, site } = request;
  const { sql } = services.database;
  const { repositories } = owner;
  const ids = repositories.map(({ id }) => id);
  const configs = await listConfigStates(sql, ids);
  const [trouble, failures, pulls, requests, onePerson, absentees] = await Promise.all([
    findTrouble(sql, ids),
    recentFailures(services, repositories),
    readWaiting(services, repositories),
    readRequests(services, repositories),
    onePersonSection(request, repositories),
    findAbsentees(services, owner, configs),
  ]);
  const now = services.clock();
  const away = new Set(absentees.filter(({ from, only }) => from <= now && !only).map(({ login }) => login));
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
        <OpenReviews site={site} owner={owner} pulls={pulls} now={now} away={away} />
        <Evenness requests={requests} />
      </div>
      <Away absentees={absentees} now={now} />
      {onePerson}
      <Section title="Repositories">
        <RepositoryTable site={site} owner={owner} configs={configs} />
      </Section>
      <Failures failures={failures} repositories={repositories} />
    </Frame>
  );
}
