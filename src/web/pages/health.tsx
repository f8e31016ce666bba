import type { Services } from "../../bot/services.js";
import { HISTORY_SPAN } from "../../github/pulls/read-history.js";
import { DAY } from "../../history/time.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { percent } from "../../policy/output/wording.js";
import { type ConfigState, type Failure, listFailures } from "../../store/dashboard/health.js";
import type { Repository } from "../../store/repositories.js";
import type { Trouble } from "../../store/trouble.js";
import type { Site } from "../auth/site.js";
import { Badge, Empty, Meter, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted, date, dateAndTime, duration } from "../components/format.js";
import { repositoryPath } from "./page.js";

const FAILURE_DAYS = 7;
const MOST_FAILURES = 20;
const MOST_PROBLEMS = 10;
const MOST_NAMED = 5;

type Configs = ReadonlyMap<number, ConfigState>;

export function RepositoryTable(props: { site: Site; repositories: Repository[]; configs: Configs }): Markup {
  const { site, repositories, configs } = props;
  const configCell = (repository: Repository): Markup => {
    const state = configs.get(repository.id)!;
    const { config, problems } = state;
    if (!isRead(repository, state)) return <span class="muted">Not read yet</span>;
    if (problems.length > 0) return <Badge tone="bad">{counted(problems.length, "error")}</Badge>;
    return <span class="muted">{config ? "Valid" : "Defaults"}</span>;
  };
  return (
    <Records
      rows={repositories}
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

/** Having no config file is stored like never having looked, but the first page of the backfill looks. */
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

export function ConfigErrors({
  repositories,
  configs,
}: {
  repositories: Repository[];
  configs: Configs;
}): Markup | null {
  const broken = repositories.filter(({ id }) => configs.get(id)!.problems.length > 0);
  if (broken.length === 0) return null;
  return (
    <Section title="Config errors">
      <ul class="list">
        {broken.map(({ id, name }) => {
          const { config, problems } = configs.get(id)!;
          return (
            <li class="stack">
              <p>
                <b>{name}</b>{" "}
                <span class="muted">
                  {config ? "runs on its last valid config." : "requests nobody until this is fixed."}
                </span>
              </p>
              {problems.slice(0, MOST_PROBLEMS).map(({ inherited, path, line, message }) => (
                <p class="alert small">
                  {inherited && "The organisation's "}
                  <code>{path}</code>, line {line}: {message}
                </p>
              ))}
              {problems.length > MOST_PROBLEMS && (
                <p class="muted small">And {problems.length - MOST_PROBLEMS} more.</p>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

/** What keeps the bot from working here now. */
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
          jobs can run late. Ask whoever runs it to set both.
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
