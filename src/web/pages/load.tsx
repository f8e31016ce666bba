// The sections on load: each person's open reviews, and how evenly the last 30 days' requests were spread.

import type { Child } from "hono/jsx";
import { sum } from "simple-statistics";
import { frequencies } from "../../backtest/frequencies.js";
import type { Services } from "../../bot/services.js";
import { isBot, nameKey } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import { DAY } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { gini } from "../../policy/gini.js";
import { REVIEW_LAPSES_AFTER } from "../../policy/load.js";
import { loginSetOf } from "../../policy/name-resolver.js";
import { percent } from "../../policy/output/wording.js";
import { countRequests } from "../../store/dashboard/requests.js";
import type { Repository } from "../../store/repositories.js";
import type { Site } from "../auth/site.js";
import type { Owner } from "../auth/viewers.js";
import { Badge, Empty, Meter, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted, duration, whole } from "../components/format.js";
import { findColleagues } from "./colleagues.js";
import { activeIds, hasLapsed, type WaitingPull } from "./open-work.js";
import { personPath } from "./page.js";

/** How many pull requests a person was asked to review in the last 30 days (`latest`), and in the 30 before. */
export interface Requests {
  login: Login;
  latest: number;
  previous: number;
}

const MONTH = 30 * DAY;
const BUSIEST_SHOWN = 12;

/**
 * Returns the requests of each colleague who has lately been active here, even if they had none. The busiest is first.
 */
export async function readRequests(services: Services, repositories: readonly Repository[]): Promise<Requests[]> {
  const counts = await countRequests(services.database.sql, activeIds(repositories), services.clock(), MONTH);
  const mentions = counts
    .map((count) => ({ ...count, wasAsked: count.latest + count.previous > 0 }))
    .filter(({ login, wasAsked }) => wasAsked || !isBot(login));
  const colleagues = await findColleagues(services, repositories, mentions);
  const byId = new Map<number, Requests>();
  for (const { id, login, latest, previous } of counts.filter(({ id }) => colleagues.has(id))) {
    const total = byId.get(id);
    byId.set(id, { login, latest: latest + (total?.latest ?? 0), previous: previous + (total?.previous ?? 0) });
  }
  return [...byId.values()].sort((one, other) => other.latest - one.latest || one.login.localeCompare(other.login));
}

/** Draws how evenly requests were spread. `requests` must have the busiest first, and `over` describes these people. */
export function Evenness(props: { requests: Requests[]; over?: string }): Markup {
  const { requests, over = "everyone who has lately written or reviewed" } = props;
  const [latest, previous] = [requests.map(({ latest }) => latest), requests.map(({ previous }) => previous)];
  const total = sum(latest);
  const unevenness = (counts: number[]): number => Math.round(100 * gini(counts));
  return (
    <Section
      title="How evenly requests fell"
      lead={`Review requests from people and bots in the last ${duration(MONTH)}, counted for ${over}.`}
    >
      {total === 0 ? (
        <Empty>Nobody was asked to review.</Empty>
      ) : (
        <>
          <p>
            <b>Unevenness is {unevenness(latest)}</b>
            {sum(previous) > 0 && `, against ${unevenness(previous)} the month before`}.{" "}
            <span class="muted">
              This is the Gini index: 0 means equal shares, and near 100 means that one person got every request. The
              busiest of {counted(requests.length, "person", "people")} had {percent(latest[0]! / total)} of{" "}
              {counted(total, "request")}; the mean is {whole(Number((total / requests.length).toFixed(1)))}.
            </span>
          </p>
          <Bars rows={requests.map(({ login, latest }) => ({ name: login, count: latest }))} />
        </>
      )}
    </Section>
  );
}

/**
 * Returns how many pull requests wait for each person, with the busiest person first. These count towards their limit.
 */
export function countOpenReviews(pulls: readonly WaitingPull[], now: Time): Map<Login, number> {
  const open = pulls
    .flatMap((pull) => (hasLapsed(pull, now) ? [] : pull.state.reviewers))
    .filter(({ isAwaited, obstacle }) => isAwaited && obstacle !== "no-access");
  return frequencies(open.map(({ login }) => login));
}

export function OpenReviews(props: {
  site: Site;
  owner: Owner;
  pulls: WaitingPull[];
  now: Time;
  away: ReadonlySet<Login>;
  /** If this is given, only these people are listed. */
  among?: readonly Login[];
}): Markup {
  const { site, owner, pulls, now, away, among } = props;
  const keys = among && loginSetOf(among);
  const counts = [...countOpenReviews(pulls, now)].filter(([login]) => keys?.has(nameKey(login)) ?? true);
  const rows = counts.map(([login, count]) => ({
    name: [login, " ", away.has(login) && <Badge tone="warn">away</Badge>],
    count,
    link: { href: personPath(site, owner, login), label: `${counted(count, "open review")} of ${login}` },
  }));
  return (
    <Section
      title="Open reviews"
      lead={`The pull requests that wait for each person's review, unless nothing has happened on them for ${duration(REVIEW_LAPSES_AFTER)}. These count towards their limit.`}
    >
      {rows.length === 0 ? <Empty>Nobody has an open review.</Empty> : <Bars rows={rows} />}
    </Section>
  );
}

interface Bar {
  name: Child;
  count: number;
  link?: { href: string; label: string };
}

/** Draws a bar for each row. `rows` must have the highest count first. */
function Bars({ rows }: { rows: Bar[] }): Markup {
  const table = (some: Bar[]): Markup => (
    <table class="loads">
      <tbody>
        {some.map(({ name, count, link }) => (
          <tr>
            <th scope="row">{name}</th>
            <td>
              <Meter share={count / rows[0]!.count} />
            </td>
            <td class="tight">
              {link ? (
                <a href={link.href} aria-label={link.label}>
                  {whole(count)}
                </a>
              ) : (
                whole(count)
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
  const others = rows.slice(BUSIEST_SHOWN);
  return (
    <>
      {table(rows.slice(0, BUSIEST_SHOWN))}
      {others.length > 0 && (
        <details>
          <summary>{counted(others.length, "more person", "more people")}</summary>
          {table(others)}
        </details>
      )}
    </>
  );
}
