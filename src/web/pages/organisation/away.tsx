import type { Services } from "../../../bot/services.js";
import { nameKey } from "../../../history/people.js";
import type { Span, Time } from "../../../history/time.js";
import type { Login } from "../../../history/types.js";
import { absenceSpan } from "../../../policy/absences.js";
import { listBookedAbsences } from "../../../store/absences.js";
import type { ConfigState } from "../../../store/dashboard/health.js";
import { findPeopleNamed } from "../../../store/dashboard/people.js";
import type { Repository } from "../../../store/repositories.js";
import type { Owner } from "../../auth/viewers.js";
import { Empty, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { date } from "../../components/format.js";
import { maySeeConfig } from "../audience.js";
import { findColleagues } from "../colleagues.js";

export interface Absentee extends Span {
  login: Login;
  /** Missing if it holds in every repository. */
  only?: { in: string[]; notIn: string[] };
}

/** Without a repository, it was said in a comment and holds in all. */
type Booking = Span & { name: string; repositoryId?: number };

/**
 * Colleagues' present and coming absences, said in a comment or written in a config. A team is not expanded, since that
 * could reveal who is in a secret one.
 */
export async function findAbsentees(
  services: Services,
  owner: Owner,
  configs: ReadonlyMap<number, ConfigState>,
): Promise<Absentee[]> {
  const { sql } = services.database;
  const now = services.clock();
  const repositories = owner.repositories.filter(({ archived }) => !archived);
  const said = await listBookedAbsences(sql, owner.installationId, now);
  const bookings: Booking[] = [
    ...said.map(({ login, from, until }) => ({ name: nameKey(login), from: from ?? now, to: until ?? Infinity })),
    ...repositories.flatMap((repository) => {
      const { config, hasPrivateDefaults } = configs.get(repository.id)!;
      const absences = config && maySeeConfig({ owner, repository }, hasPrivateDefaults) ? config.absences : [];
      return absences.flatMap((each) =>
        each.who.map((name) => ({ ...absenceSpan(each), name, repositoryId: repository.id })),
      );
    }),
  ].filter(({ to }) => to > now);
  if (bookings.length === 0 || repositories.length === 0) return [];

  // Reading the members also stores those who have never been seen.
  await services.directories.memberIds(repositories[0]!).catch(() => undefined);
  const people = await findPeopleNamed(sql, [...new Set(bookings.map(({ name }) => name))]);
  const mentions = people.flatMap(({ id, login }) =>
    repositories.map((repository) => ({ id, login, repositoryId: repository.id, wasAsked: false })),
  );
  const colleagues = await findColleagues(services, repositories, mentions);
  return people
    .filter(({ id }) => colleagues.has(id))
    .flatMap(({ login, names }) => {
      const own = bookings.filter(({ name }) => names.includes(name));
      return absencesAcross(repositories, own, now).map((absence) => ({ login, ...absence }));
    });
}

/** Each distinct absence of one person, with the repositories in which it holds. */
function absencesAcross(repositories: Repository[], bookings: Booking[], now: Time): Omit<Absentee, "login">[] {
  const found = new Map<string, Span & { where: Set<Repository> }>();
  for (const repository of repositories) {
    const here = bookings.filter(({ repositoryId = repository.id }) => repositoryId === repository.id);
    for (const span of joinSpans(here.map(({ from, to }) => ({ from: Math.max(from, now), to })))) {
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

function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((first, second) => first.from - second.from)) {
    const last = joined.at(-1);
    if (last && span.from <= last.to) last.to = Math.max(last.to, span.to);
    else joined.push(span);
  }
  return joined;
}

export function Away({ absentees, now }: { absentees: Absentee[]; now: Time }): Markup {
  return (
    <Section title="Away" lead="Nobody is asked to review while they are away.">
      {absentees.length === 0 ? (
        <Empty>Nobody is away.</Empty>
      ) : (
        <ul class="list">
          {absentees.map(({ login, from, to, only }) => (
            <li>
              <b>{login}</b>{" "}
              <span class="muted">
                {from > now && `from ${date(from)} `}
                {to === Infinity ? "with no end date" : `until ${date(to - 1)}`}
                {only && describeWhere(only)}
              </span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function describeWhere(only: NonNullable<Absentee["only"]>): string {
  return only.in.length <= only.notIn.length
    ? `, only in ${only.in.join(", ")}`
    : `, except in ${only.notIn.join(", ")}`;
}
