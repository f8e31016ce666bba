// The sections that say whether the bot is working: each repository's mode and backfill, config errors and failed jobs.
import type { Services } from "../../bot/services.js";
import { holdsDefaults } from "../../github/config-files.js";
import { HISTORY_SPAN } from "../../github/pulls/read-history.js";
import { DAY } from "../../history/time.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { percent } from "../../policy/output/wording.js";
import { type ConfigState, type Failure, listFailures } from "../../store/dashboard/health.js";
import type { Repository } from "../../store/repositories.js";
import type { Trouble } from "../../store/trouble.js";
import type { Site } from "../auth/site.js";
import type { Owner } from "../auth/viewers.js";
import { Badge, Empty, Meter, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted, date, dateAndTime, duration } from "../components/format.js";
import { mayKnowOfErrors, maySeeConfig } from "./audience.js";
import { repositoryPath, type VisibleRepository } from "./page.js";

const FAILURE_DAYS = 7;
const MOST_FAILURES = 20;
const MOST_PROBLEMS = 10;
const MOST_NAMED = 5;

type Problems = ConfigState["problems"];
type Configs = ReadonlyMap<number, ConfigState>;

export function RepositoryTable(props: { site: Site; owner: Owner; configs: Configs }): Markup {
  const { site, owner, configs } = props;
  const configCell = (repository: Repository): Markup => {
    const state = configs.get(repository.id)!;
    const problems = visibleProblems({ owner, repository }, state);
    if (!isRead(repository, state)) return <span class="muted">Not read yet</span>;
    if (problems.length > 0) return <Badge tone="bad">{counted(problems.length, "error")}</Badge>;
    // "Valid" would tell an outside collaborator of a config that they cannot read.
    if (!owner.isMember) return <span class="muted">No errors in its own files</span>;
    return <span class="muted">{state.config ? "Valid" : "Defaults"}</span>;
  };
  return (
    <Records
      rows={owner.repositories}
      columns={[
        {
          heading: "Repository",
          cell: (repository) => <a href={repositoryPath(site, repository)}>{repository.name}</a>,
        },
        { heading: "Mode", cell: (repository) => <Mode repository={repository} state={configs.get(repository.id)!} /> },
        { heading: "Config", cell: configCell },
        { heading: "History", cell: (repository) => <Backfill repository={repository} /> },
      ]}
    />
  );
}

/**
 * Tells whether the app has looked for the repository's config. "No config file" is stored the same way as "never
 * looked", so this also checks the backfill, whose first page reads the config.
 */
function isRead({ installedAt, syncedAt, syncReached }: Repository, { config, problems }: ConfigState): boolean {
  return config !== null || problems.length > 0 || syncReached !== null || (syncedAt ?? 0) >= installedAt;
}

export function Mode({ repository, state }: { repository: Repository; state: ConfigState }): Markup {
  if (repository.archived) return <Badge>archived</Badge>;
  if (!isRead(repository, state)) return <Badge>starting</Badge>;
  if (!state.config && state.problems.length > 0) return <Badge tone="bad">stopped</Badge>;
  const { mode } = state.config ?? DEFAULT_CONFIG;
  return <Badge tone={mode === "request" || mode === "suggest" ? "accent" : undefined}>{mode}</Badge>;
}

export function Backfill({ repository: { syncedAt, syncStartedAt, syncReached } }: { repository: Repository }): Markup {
  if (syncedAt !== null) return <span class="muted">Backfill complete</span>;
  if (syncStartedAt === null || syncReached === null) return <Badge tone="warn">Backfill not started</Badge>;
  const share = Math.max(0, Math.min(1, (syncStartedAt - syncReached) / HISTORY_SPAN));
  return (
    <span>
      <Meter share={share} />
      Backfill {percent(share)}, back to {date(syncReached)}
    </span>
  );
}

/** Returns the config errors that the viewer may see. */
function visibleProblems(visible: VisibleRepository, { problems, hasPrivateDefaults }: ConfigState): Problems {
  const seesInherited = mayKnowOfErrors(visible.owner.isMember, maySeeConfig(visible, hasPrivateDefaults));
  return problems.filter(({ inherited }) => seesInherited || !inherited);
}

/** Lists the errors in the organisation's config once, and then each repository's own. */
export function ConfigErrors(props: { owner: Owner; repositories: Repository[]; configs: Configs }): Markup | null {
  const { owner, repositories, configs } = props;
  const found = repositories.flatMap((repository) =>
    visibleProblems({ owner, repository }, configs.get(repository.id)!).map((problem) => ({ repository, problem })),
  );
  if (found.length === 0) return null;
  // The `.github` repository reports these errors as its own. Its copies sort first, since only they have the full
  // text.
  const shared = found
    .filter(({ repository, problem }) => problem.inherited || holdsDefaults(repository))
    .sort((first, second) => +first.problem.inherited - +second.problem.inherited);
  const distinct = new Map<string, typeof found>();
  for (const each of shared) {
    const location = `${each.problem.path}:${each.problem.line}`;
    const earlier = distinct.get(location) ?? [];
    if (earlier.every(({ repository }) => repository === each.repository)) distinct.set(location, [...earlier, each]);
  }
  const groups = [
    {
      affected: [...new Set(shared.map(({ repository }) => repository))],
      problems: [...distinct.values()].flat().map(({ problem }) => ({ ...problem, inherited: true })),
    },
    ...repositories
      .filter((repository) => !holdsDefaults(repository))
      .map((repository) => ({
        affected: [repository],
        problems: configs.get(repository.id)!.problems.filter(({ inherited }) => !inherited),
      })),
  ];
  return (
    <Section title="Config errors">
      <ul class="list">
        {groups.map((group) => group.problems.length > 0 && <BrokenConfig {...group} configs={configs} />)}
      </ul>
    </Section>
  );
}

function BrokenConfig(props: { affected: Repository[]; problems: Problems; configs: Configs }): Markup {
  const { affected, problems, configs } = props;
  const effect = (hasConfig: boolean, ofOne: string, ofSeveral: string): Markup | false => {
    const names = affected.filter(({ id }) => Boolean(configs.get(id)!.config) === hasConfig).map(({ name }) => name);
    return (
      names.length > 0 && (
        <p>
          <b>{names.length > MOST_NAMED ? counted(names.length, "repository", "repositories") : names.join(", ")}</b>{" "}
          <span class="muted">{names.length === 1 ? ofOne : ofSeveral}</span>
        </p>
      )
    );
  };
  return (
    <li class="stack">
      {effect(false, "requests nobody until this is fixed.", "request nobody until this is fixed.")}
      {effect(true, "runs on its last valid config.", "run on their last valid configs.")}
      {problems.slice(0, MOST_PROBLEMS).map(({ inherited, path, line, message }) => (
        <p class="alert small">
          {inherited && "The organisation's "}
          <code>{path}</code>, line {line}: {message}
        </p>
      ))}
      {problems.length > MOST_PROBLEMS && <p class="muted small">And {problems.length - MOST_PROBLEMS} more.</p>}
    </li>
  );
}

/** Draws whatever keeps the bot from working now: stuck jobs, a used-up quota or a wrong clock. */
export function Troubles({ trouble: { stuck, exhausted, clockSkew } }: { trouble: Trouble }): Markup | null {
  if (stuck.length + exhausted.length === 0 && clockSkew === 0) return null;
  return (
    <Section title="Needs attention">
      {stuck.map(({ job, repositories, failures, since, message }) => (
        <p class="alert">
          <b>
            {repositories.length > MOST_NAMED
              ? counted(repositories.length, "repository", "repositories")
              : repositories.map(({ fullName }) => fullName).join(", ")}
          </b>
          : stuck since {dateAndTime(since)}. The {job} job has failed {counted(failures, "time")} in a row.{" "}
          {message ? <code>{message}</code> : "The app's log has the cause."}
        </p>
      ))}
      {exhausted.map(({ account, until }) => (
        <p class="alert">
          <b>{account}</b>: GitHub's quota is used up. Requests and commands wait until {dateAndTime(until)}.
        </p>
      ))}
      {clockSkew !== 0 && (
        <p class="alert">
          The app's clock is {duration(Math.abs(clockSkew))} {clockSkew > 0 ? "ahead of" : "behind"} its database's, so
          jobs can run late. Ask whoever runs the app to correct the clocks.
        </p>
      )}
    </Section>
  );
}

export function recentFailures({ database, clock }: Services, repositories: Repository[]): Promise<Failure[]> {
  const ids = repositories.map(({ id }) => id);
  return listFailures(database.sql, ids, clock() - FAILURE_DAYS * DAY, MOST_FAILURES);
}

export function Failures({ failures, repositories }: { failures: Failure[]; repositories: Repository[] }): Markup {
  const nameOf = (failure: Failure): string => repositories.find(({ id }) => id === failure.repositoryId)!.name;
  return (
    <Section
      title="Recent failures"
      lead={failures.length > 0 && "A job that fails is tried again, so most of these mend themselves."}
    >
      {failures.length === 0 ? (
        <Empty>Nothing has failed in the last {FAILURE_DAYS} days.</Empty>
      ) : (
        <Records
          rows={failures}
          columns={[
            { heading: "Repository", cell: nameOf },
            { heading: "Job", fit: "tight", cell: ({ job, count }) => (count > 1 ? `${job}, ${count} times` : job) },
            { heading: "Last", fit: "tight", cell: ({ lastAt }) => dateAndTime(lastAt) },
            { heading: "Error", fit: "prose", cell: ({ message }) => <code>{message}</code> },
          ]}
        />
      )}
    </Section>
  );
}
