// Teams' times to review: side by side on the organisation's page, and by month on a team's.

import type { Child } from "hono/jsx";
import { FEWEST_PEOPLE, type MedianTime, type TeamTimes } from "../../../bot/caches/team-times.js";
import type { Time } from "../../../history/time.js";
import type { Site } from "../../auth/site.js";
import type { Owner } from "../../auth/viewers.js";
import { type Column, Empty, Meter, Records, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { counted, duration, month, whole } from "../../components/format.js";
import { teamPath } from "../page.js";
import { COMPARED_DAYS, type TeamSummary } from "./teams.js";

const TEAMS_SHOWN = 20;
const METHOD = "Times are medians, from the first request to the team or one of its members.";
const WITHHELD = `One person's times are never given. So a time is withheld if fewer than ${FEWEST_PEOPLE} people answered, or if one person answered most of the pull requests.`;

export function TeamComparison(props: { site: Site; owner: Owner; teams: TeamSummary[]; now: Time }): Markup | null {
  const { site, owner, teams, now } = props;
  if (teams.length === 0) return null;
  const columns: Column<TeamSummary>[] = [
    {
      heading: "Team",
      cell: ({ team }) => [
        <a href={teamPath(site, owner, team.slug)}>{team.slug}</a>,
        " ",
        <div class="aside">{counted(team.members.length, "member")}</div>,
      ],
    },
    {
      heading: "Waiting now",
      cell: ({ waiting }) => {
        const oldest = waiting.reduce((earliest, { since }) => Math.min(earliest, since), now);
        return [
          whole(waiting.length),
          " ",
          waiting.length > 0 && <div class="aside">longest {duration(now - oldest)}</div>,
        ];
      },
    },
    ...timeColumns(teams),
  ];
  const isActive = ({ times, waiting }: TeamSummary): boolean => times !== undefined || waiting.length > 0;
  const shown = teams.filter(isActive).slice(0, TEAMS_SHOWN);
  const others = teams.filter((team) => !shown.includes(team));
  return (
    <Section title="Teams" lead={`The last ${COMPARED_DAYS} days, slowest team first. ${METHOD}`}>
      {shown.length > 0 && <Records rows={shown} columns={columns} />}
      {others.length > 0 && (
        <details open={shown.length === 0 && others.length <= TEAMS_SHOWN}>
          <summary>{counted(others.length, shown.length > 0 ? "more team" : "team")}</summary>
          <Records rows={others} columns={columns} />
        </details>
      )}
      <WithheldNote rows={teams} />
    </Section>
  );
}

export function MonthlyTimes({ months, members }: { months: TeamTimes[]; members: number }): Markup {
  const rows = months.toSorted((first, second) => second.from - first.from).map((times) => ({ times }));
  const [requests, ...times] = timeColumns(rows);
  const isTooSmall = members < FEWEST_PEOPLE;
  return (
    <Section title="Time to review" lead={`The last twelve months, by the month of the request. ${METHOD}`}>
      {rows.length === 0 ? (
        <Empty>Neither the team nor a member was asked to review.</Empty>
      ) : (
        <Records
          rows={rows}
          columns={[
            { heading: "Month", cell: ({ times }) => month(times.from) },
            requests!,
            ...(isTooSmall ? [] : times),
          ]}
        />
      )}
      {isTooSmall ? (
        <p class="muted small">One person's times are never given, so a team of one or two has none.</p>
      ) : (
        <WithheldNote rows={rows} />
      )}
    </Section>
  );
}

function WithheldNote({ rows }: { rows: { times?: TeamTimes }[] }): Markup | null {
  const isNeeded = rows.some(({ times }) => times?.firstReview === "withheld" || times?.approval === "withheld");
  return isNeeded ? <p class="muted small">{WITHHELD}</p> : null;
}

function timeColumns<Row extends { times?: TeamTimes }>(rows: readonly Row[]): Column<Row>[] {
  // Both columns have one scale, so that their bars can be compared.
  const longest = rows
    .flatMap(({ times }) => [times?.firstReview, times?.approval])
    .reduce<number>((most, time) => (typeof time === "number" ? Math.max(most, time) : most), 1);
  const draw = (time: MedianTime | undefined): Child => {
    if (typeof time === "number") return [<Meter share={time / longest} />, duration(time)];
    return time && <span class="muted">{time === "withheld" ? "Withheld" : "Most got none"}</span>;
  };
  return [
    { heading: "Pull requests", cell: ({ times }) => whole(times?.pulls ?? 0) },
    { heading: "To first review", fit: "tight", cell: ({ times }) => draw(times?.firstReview) },
    { heading: "To approval", fit: "tight", cell: ({ times }) => draw(times?.approval) },
  ];
}
