// This folder has the pages about one repository. This file draws its main page.
import { DEFAULT_CONFIG } from "../../../policy/config/schema.js";
import { listLatestDecisions } from "../../../store/dashboard/decisions.js";
import { listConfigStates } from "../../../store/dashboard/health.js";
import { findTrouble } from "../../../store/trouble.js";
import { Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { date } from "../../components/format.js";
import { Knowledge } from "../../components/knowledge.js";
import { Breadcrumb, Frame } from "../frame.js";
import { Backfill, ConfigErrors, Failures, Mode, recentFailures, Troubles } from "../health.js";
import { Evenness, readRequests } from "../load.js";
import { readWaiting } from "../open-work.js";
import { type PageRequest, repositoryNamedIn, repositoryPath } from "../page.js";
import { Waiting } from "../waiting.js";
import { Decisions } from "./decisions.js";
import { Outcomes, readPeriods } from "./outcomes.js";
import { readKnowledgeMap } from "./owners.js";
import { PathsForm } from "./reviewers.js";

const DECISIONS_LISTED = 12;

export async function repositoryPage(request: PageRequest): Promise<Markup | undefined> {
  const visible = repositoryNamedIn(request);
  if (!visible) return undefined;
  const { services, site } = request;
  const { sql } = services.database;
  const { owner, repository } = visible;
  const now = services.clock();
  const configs = await listConfigStates(sql, [repository.id]);
  const config = configs.get(repository.id)!.config ?? DEFAULT_CONFIG;
  const { count } = config;
  const [trouble, pulls, requests, failures, periods, knowledge, decisions] = await Promise.all([
    findTrouble(sql, [repository.id]),
    readWaiting(services, [repository]),
    owner.isMember && readRequests(services, [repository]),
    recentFailures(services, [repository]),
    readPeriods(sql, repository, count, now),
    readKnowledgeMap(services, visible, config),
    listLatestDecisions(sql, repository.id, { count, limit: DECISIONS_LISTED + 1 }),
  ]);
  return (
    <Frame request={request} title={`${repository.owner}/${repository.name}`}>
      <header>
        <Breadcrumb request={request} {...visible} />
        <div class="row">
          <h1>{repository.name}</h1>
          <Mode repository={repository} state={configs.get(repository.id)!} />
        </div>
        <p class="muted">
          Installed {date(repository.installedAt)} · <Backfill repository={repository} /> ·{" "}
          <a href={repository.url}>Open on GitHub</a>
        </p>
      </header>
      <Troubles trouble={trouble} />
      <ConfigErrors owner={owner} repositories={[repository]} configs={configs} />
      <Waiting request={request} waiting={pulls} path={`${repositoryPath(site, repository)}/waiting`} />
      <Outcomes periods={periods} />
      <Section title="Who should review these paths?">
        <PathsForm site={site} repository={repository} />
      </Section>
      {requests && <Evenness requests={requests} />}
      <Knowledge map={knowledge} />
      {owner.isMember && (
        <Section title="Owners">
          <p>
            <a href={`${repositoryPath(site, repository)}/owners`}>Check CODEOWNERS against who really reviews</a>, and
            see the directories that only one person knows.
          </p>
        </Section>
      )}
      <Decisions {...{ site, repository, decisions }} title="Latest decisions" rows={DECISIONS_LISTED} />
      {failures.length > 0 && <Failures failures={failures} repositories={[repository]} />}
    </Frame>
  );
}
