// This folder is about absences. This file lists, books and cancels them, for both the pages and the API.

import { job } from "../../../bot/job-catalogue.js";
import type { Services } from "../../../bot/services.js";
import { nameKey } from "../../../history/people.js";
import type { Account } from "../../../history/snapshot.js";
import { DAY, type Span, type Time, YEAR } from "../../../history/time.js";
import type { Login } from "../../../history/types.js";
import { absenceSpan } from "../../../policy/absences.js";
import { dateAt } from "../../../policy/calendar.js";
import { type Config, DEFAULT_CONFIG } from "../../../policy/config/schema.js";
import { isTeamName, NameResolver } from "../../../policy/name-resolver.js";
import { type Booking, listBookings, saveBooking, saveCancellation } from "../../../store/absences.js";
import { listConfigsWithTimezones } from "../../../store/configs.js";
import type { ConfigState } from "../../../store/dashboard/health.js";
import { findPeopleNamed } from "../../../store/dashboard/people.js";
import type { Repository } from "../../../store/repositories.js";
import type { Owner } from "../../auth/viewers.js";
import { maySeeConfig } from "../audience.js";
import { keepColleagues } from "../colleagues.js";

export interface Absence extends Span {
  /** A login, or a team's name. Null for a secret team. */
  who: string | null;
  /** A team's members, or an empty list for a secret team. It is missing for a person. */
  members?: Login[];
  /** The time zone in which its days begin and end. It is never shown, since it may come from a private config. */
  timezone?: string;
  /** The booking's id. It is missing if the absence is written in a config, and so cannot be cancelled here. */
  id?: string;
  /** The repositories whose config lists it. It is missing for a booked absence, which holds in every repository. */
  repositories?: Repository[];
}

export interface OwnerAbsences {
  /** The absences in order of name, and then of start. One person's absences may overlap. */
  absences: Absence[];
  /** The repositories whose config the viewer may see. Absences in the other repositories' configs are left out. */
  judged: Repository[];
  hasHiddenConfig: boolean;
}

/** An absence's first and last day, such as 2026-06-30. It starts today without `from`, and has no end without `until`. */
export interface Dates {
  from?: string;
  until?: string;
}

const MOST_BOOKINGS = 200;
const MOST_YEARS_AHEAD = 5;

/** Returns the present and coming absences of colleagues and teams, whether they were booked or written in a config. */
export async function readAbsences(
  services: Services,
  owner: Owner,
  configs: ReadonlyMap<number, ConfigState>,
): Promise<OwnerAbsences> {
  const { sql } = services.database;
  const now = services.clock();
  const active = owner.repositories.filter(({ archived }) => !archived);
  const judged = active.filter((repository) =>
    maySeeConfig({ owner, repository }, configs.get(repository.id)!.hasPrivateDefaults),
  );
  const known = { judged, hasHiddenConfig: judged.length < active.length };
  const booked = await listBookings(sql, owner.installationId, now);
  // The extra day keeps absences that have ended in UTC, but not yet in the person's time zone.
  const written = entriesIn(judged, configs).filter(({ dates }) => absenceSpan(dates).to + DAY > now);
  if (booked.length + written.length === 0 || active.length === 0) return { ...known, absences: [] };

  // Reading the directory also stores the members who have never been seen.
  const directory = await services.directories.of(active[0]!).catch(() => undefined);
  const timezoneOf = directory ? await readTimezones(services, owner) : () => undefined;
  const names = [...booked.map(({ login }) => nameKey(login)), ...written.map(({ name }) => name)];
  const people = await keepColleagues(services, active, await findPeopleNamed(sql, [...new Set(names)]));
  const logins = new Map(people.flatMap(({ login, names }) => names.map((name) => [name, login])));
  const visibleTeams = { owner: owner.login, teams: directory?.teams.filter(({ secret }) => !secret) ?? [] };

  const absences: Absence[] = booked
    .filter(({ login }) => logins.has(nameKey(login)))
    .map(({ id, login, from, to }) => ({ who: login, id, from, to, timezone: timezoneOf(login) }));
  for (const { name, dates, config, repositories } of written) {
    const resolver = new NameResolver(config, { ...directory, ...visibleTeams });
    const login = logins.get(name);
    if (resolver.isConfigTeam(name) || (isTeamName(name) && resolver.team(name))) {
      absences.push({ who: name, members: resolver.peopleOf([name]), ...absenceSpan(dates), repositories });
    } else if (isTeamName(name)) {
      const isSecret = directory && new NameResolver(config, directory).team(name);
      if (isSecret) absences.push({ who: null, members: [], ...absenceSpan(dates), repositories });
    } else if (login) {
      const timezone = timezoneOf(login);
      absences.push({ who: login, ...absenceSpan(dates, timezone), timezone, repositories });
    }
  }
  const inOrder = (first: Absence, second: Absence): number =>
    (first.who ?? "").localeCompare(second.who ?? "") || first.from - second.from || 0;
  return { ...known, absences: absences.filter(({ to }) => to > now).sort(inOrder) };
}

interface ConfigEntry {
  name: string;
  dates: Config["absences"][number];
  config: Config;
  repositories: Repository[];
}

/** Returns the absences in these repositories' configs. An entry that several of them inherit is returned once. */
function entriesIn(repositories: readonly Repository[], configs: ReadonlyMap<number, ConfigState>): ConfigEntry[] {
  const entries = new Map<string, ConfigEntry>();
  for (const repository of repositories) {
    const config = configs.get(repository.id)!.config ?? DEFAULT_CONFIG;
    for (const dates of config.absences) {
      for (const name of dates.who) {
        const key = JSON.stringify([name, dates.from, dates.until, config.teams[name]]);
        if (!entries.has(key)) entries.set(key, { name, dates, config, repositories: [] });
        const found = entries.get(key)!.repositories;
        if (found.at(-1) !== repository) found.push(repository);
      }
    }
  }
  return [...entries.values()];
}

/**
 * Returns a function that gives a person's time zone. If the repositories' configs disagree, the most common config
 * wins, because a booking holds in all of them.
 */
async function readTimezones(services: Services, owner: Owner): Promise<(login: Login) => string | undefined> {
  const configs = await listConfigsWithTimezones(services.database.sql, owner.installationId);
  if (configs.length === 0) return () => undefined;
  const directory = await services.directories.of(owner.repositories[0]!);
  const resolvers = configs.map((config) => new NameResolver(config, directory));
  return (login) => resolvers.map((resolver) => resolver.settingsOf(login).timezone).find(Boolean);
}

/**
 * Returns an absence's first and last day, each as midnight UTC. A day is missing if the absence is open at that end.
 */
export function daysOf({ from, to, timezone }: Span & Pick<Absence, "timezone">): { firstDay?: Time; lastDay?: Time } {
  return {
    firstDay: from === -Infinity ? undefined : dateAt(from, timezone),
    lastDay: to === Infinity ? undefined : dateAt(to - 1, timezone),
  };
}

/** Returns one person's booked absences that have not ended, in order of start. */
export async function readBookingsOf(services: Services, owner: Owner, person: Account): Promise<Absence[]> {
  const timezone = (await readTimezones(services, owner))(person.login);
  return (await listBookings(services.database.sql, owner.installationId, services.clock()))
    .filter(({ personId }) => personId === person.id)
    .map(({ id, login, from, to }) => ({ who: login, id, from, to, timezone }));
}

/**
 * Returns the absence, or a sentence that says why it was refused. `dates` must be real dates. Booking the same days
 * again changes nothing, and booking the same first day again corrects the last day.
 */
export async function bookAbsence(
  services: Services,
  owner: Owner,
  person: Account,
  dates: Dates,
): Promise<Absence | string> {
  const { database, clock } = services;
  const now = clock();
  const timezone = (await readTimezones(services, owner))(person.login);
  const today = new Date(dateAt(now, timezone)).toISOString().slice(0, 10);
  const span = absenceSpan({ from: dates.from ?? today, until: dates.until }, timezone);
  if (span.to <= now) return "The last day has passed.";
  if (span.to <= span.from) return "The last day is before the first day.";
  if ([span.from, span.to].some((time) => Number.isFinite(time) && Math.abs(time - now) > MOST_YEARS_AHEAD * YEAR))
    return `A day must be within ${MOST_YEARS_AHEAD} years of today. For an absence without an end, leave out the last day.`;

  const booked = (await listBookings(database.sql, owner.installationId, now)).filter(
    ({ personId }) => personId === person.id,
  );
  const earlier = booked.find(({ from }) => from === span.from);
  const absence = { who: person.login, ...span, timezone };
  if (earlier?.to === span.to) return { ...absence, id: earlier.id };
  if (!earlier && booked.length >= MOST_BOOKINGS)
    return `One person can have ${MOST_BOOKINGS} absences booked at most.`;
  const id = await saveBooking(database, owner.installationId, { personId: person.id, ...span }, now);
  await queueSweep(services, owner);
  return { ...absence, id };
}

/** Cancels a booking. Returns false if the id is unknown, the absence has ended, or it is not `person`'s. */
export async function cancelAbsence(services: Services, owner: Owner, id: string, person?: Account): Promise<boolean> {
  const { database, clock } = services;
  const isMeant = (booking: Booking): boolean => booking.id === id && (!person || booking.personId === person.id);
  const booking = (await listBookings(database.sql, owner.installationId, clock())).find(isMeant);
  if (!booking) return false;
  await saveCancellation(database, owner.installationId, booking, clock());
  await queueSweep(services, owner);
  return true;
}

/** Queues a sweep, which hands over the reviews of someone who has gone away and can ask someone who is back. */
function queueSweep({ queue }: Services, { installationId }: Owner): Promise<void> {
  return queue.add(job("follow-up", { installationId }));
}
