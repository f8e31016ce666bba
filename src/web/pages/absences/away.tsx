// The list of who is away, on the organisation's page.

import type { Span, Time } from "../../../history/time.js";
import type { Login } from "../../../history/types.js";
import type { Repository } from "../../../store/repositories.js";
import { Empty, Logins, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { date } from "../../components/format.js";
import { type Absence, daysOf, type OwnerAbsences } from "./absences.js";

interface JoinedAbsence extends Absence {
  /**
   * The repositories in which the absence does and does not hold. It is missing if the absence holds in all of them.
   */
  only?: { in: string[]; notIn: string[] };
}

/** Draws the list of absences. `path` is the page on which viewers book their own. */
export function Away({ away, now, path }: { away: OwnerAbsences; now: Time; path: string }): Markup {
  const rows = joinAbsences(away, now);
  return (
    <Section title="Away" lead="Nobody is asked to review while they are away.">
      {rows.length === 0 ? (
        <Empty>{away.hasHiddenConfig ? "Nobody has an absence that you can see." : "Nobody is away."}</Empty>
      ) : (
        <ul class="list">
          {rows.map((row) => (
            <li>
              <b>{row.who ?? "A secret team"}</b>{" "}
              <span class="muted">
                {describeDays(row, now)}
                {row.only && describeWhere(row.only)}
              </span>{" "}
              {row.members && row.members.length > 0 && (
                <div class="aside">
                  <Logins logins={row.members} />
                </div>
              )}
            </li>
          ))}
        </ul>
      )}
      <a class="small" href={path}>
        Book or cancel your own absences
      </a>
    </Section>
  );
}

/** Returns those who are away from every repository now, on their own or with a team. */
export function peopleAway(away: OwnerAbsences, now: Time): Set<Login> {
  const present = joinAbsences(away, now).filter(({ from, only }) => from <= now && !only);
  return new Set(present.flatMap(({ who, members }) => members ?? [who!]));
}

/** Returns words such as "from 1 Jul 2026 until 9 Jul 2026". The start is left out once the absence has begun. */
export function describeDays(absence: Absence, now: Time): string {
  const { firstDay, lastDay } = daysOf(absence);
  const start = absence.from > now ? `from ${date(firstDay!)} ` : "";
  return start + (lastDay === undefined ? "with no end date" : `until ${date(lastDay)}`);
}

function describeWhere(only: NonNullable<JoinedAbsence["only"]>): string {
  return only.in.length <= only.notIn.length
    ? `, only in ${only.in.join(", ")}`
    : `, except in ${only.notIn.join(", ")}`;
}

function joinAbsences({ absences, judged }: OwnerAbsences, now: Time): JoinedAbsence[] {
  const byName = new Map<Absence["who"], Absence[]>();
  for (const absence of absences) {
    if (!byName.has(absence.who)) byName.set(absence.who, []);
    byName.get(absence.who)!.push({ ...absence, from: Math.max(absence.from, now) });
  }
  return [...byName.values()].flatMap((own) => {
    const isInConfig = own.some(({ repositories }) => repositories);
    return (isInConfig ? joinAcross(judged, own) : joinSpans(own)).map((span) => ({ ...own[0]!, ...span }));
  });
}

/** Returns each distinct absence of one person or team, with the repositories in which it holds. */
function joinAcross(repositories: Repository[], absences: Absence[]): (Span & Pick<JoinedAbsence, "only">)[] {
  const found = new Map<string, Span & { where: Set<Repository> }>();
  for (const repository of repositories) {
    for (const span of joinSpans(absences.filter((absence) => absence.repositories?.includes(repository) ?? true))) {
      const key = `${span.from} ${span.to}`;
      found.set(key, { ...span, where: (found.get(key)?.where ?? new Set<Repository>()).add(repository) });
    }
  }
  return [...found.values()]
    .sort((first, second) => first.from - second.from || first.to - second.to)
    .map(({ from, to, where }) => {
      const notIn = repositories.filter((repository) => !where.has(repository)).map(({ name }) => name);
      return { from, to, only: notIn.length > 0 ? { in: Array.from(where, ({ name }) => name), notIn } : undefined };
    });
}

/** Merges spans that touch or overlap. `spans` must be in order of start. */
function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { from, to } of spans) {
    const last = joined.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}
