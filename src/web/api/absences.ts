// The endpoints that list, book and cancel absences.

import { z } from "zod";
import type { Services } from "../../bot/services.js";
import { fullName } from "../../github/client/client.js";
import { nameKey } from "../../history/people.js";
import type { Account } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import { listConfigStates } from "../../store/dashboard/health.js";
import { findPeopleNamed } from "../../store/dashboard/people.js";
import type { Owner } from "../auth/viewers.js";
import { type Absence, bookAbsence, cancelAbsence, daysOf, readAbsences } from "../pages/absences/absences.js";
import { keepColleagues } from "../pages/colleagues.js";
import { defineEndpoint, type Endpoint, isoTime, listSchema, nameSchema, PAGING, pageOf, refusal } from "./endpoint.js";

const dateSchema = z.iso.date("must be a date such as 2026-06-30");

const absenceSchema = z.object({
  id: z.string().nullable().describe("The id with which to cancel it. Null if the absence is written in a config."),
  login: z.string().nullable().describe("The person who is away. Null for a team's absence."),
  team: z.string().nullable().describe("The team that is away. Null for a person's absence, and for a secret team's."),
  from: dateSchema.nullable().describe("The first day. Null if a config gives none."),
  until: dateSchema.nullable().describe("The last day. Null if it has no end."),
  repositories: z
    .array(z.string())
    .nullable()
    .describe("The repositories whose config lists it. Null for a booked absence, which holds in every repository."),
});

export const absencesEndpoint: Endpoint = defineEndpoint({
  name: "listAbsences",
  method: "get",
  path: "/orgs/:owner/absences",
  summary: "Lists the absences that have not ended, by name and then by first day.",
  query: z.strictObject({
    login: nameSchema.optional().describe("Lists only the absences of this person and of their teams."),
    ...PAGING,
  }),
  response: listSchema(absenceSchema),
  async handle(request) {
    const { services, owner, query } = request;
    await requireDirectory(services, owner);
    const login = query.login && (await findColleague(services, owner, query.login)).login;
    const ids = owner.repositories.map(({ id }) => id);
    const { absences } = await readAbsences(services, owner, await listConfigStates(services.database.sql, ids));
    const page = pageOf(
      request,
      absences.filter(
        ({ who, members }) => !login || (members ?? [who!]).some((each) => nameKey(each) === nameKey(login)),
      ),
    );
    return { ...page, items: page.items.map(present) };
  },
});

export const bookEndpoint: Endpoint = defineEndpoint({
  name: "bookAbsence",
  method: "post",
  path: "/orgs/:owner/absences",
  summary:
    "Books an absence. Sending the same days again changes nothing. Sending the same first day with another last day replaces the absence.",
  query: z.strictObject({}),
  body: z.strictObject({
    login: nameSchema,
    from: dateSchema.nullish().describe("The first day, in the person's time zone. It is today if left out."),
    until: dateSchema.nullish().describe("The last day. The absence has no end if it is left out."),
  }),
  response: absenceSchema,
  async handle({ services, owner, body: { login, from, until } }) {
    const person = await findColleague(services, owner, login);
    const booked = await bookAbsence(services, owner, person, { from: from ?? undefined, until: until ?? undefined });
    if (typeof booked === "string") throw refusal(400, booked);
    return present(booked);
  },
});

export const cancelEndpoint: Endpoint = defineEndpoint({
  name: "cancelAbsence",
  method: "delete",
  path: "/orgs/:owner/absences/:id",
  summary: "Cancels a booked absence. If it has already begun, it ends now.",
  query: z.strictObject({}),
  async handle({ services, owner, parameters }) {
    if (!(await cancelAbsence(services, owner, parameters.id!)))
      throw refusal(404, "No absence has this id. It may have ended, or been cancelled or corrected.");
  },
});

/** Returns the member or collaborator who has or once had this login. Refuses the call with 404 if there is none. */
export async function findColleague(services: Services, owner: Owner, login: string): Promise<Account> {
  await requireDirectory(services, owner);
  const named = await findPeopleNamed(services.database.sql, [nameKey(login)]);
  const [person] = await keepColleagues(services, owner.repositories, named);
  if (!person) throw refusal(404, `Nobody called ${login} is a member of ${owner.login}, or a collaborator there.`);
  return person;
}

/** Throws if GitHub cannot list the members. Otherwise the caller would get an empty list and believe it. */
async function requireDirectory({ directories }: Services, owner: Owner): Promise<void> {
  await directories.of(owner.repositories[0]!);
}

function present(absence: Absence): z.infer<typeof absenceSchema> {
  const { id, who, members, repositories } = absence;
  const { firstDay, lastDay } = daysOf(absence);
  const isoDate = (day: Time | undefined): string | null => (day === undefined ? null : isoTime(day).slice(0, 10));
  return {
    id: id ?? null,
    login: members ? null : who,
    team: members ? who : null,
    from: isoDate(firstDay),
    until: isoDate(lastDay),
    repositories: repositories?.map(fullName) ?? null,
  };
}
