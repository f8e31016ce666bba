import type { Services } from "../../../bot/services.js";
import { isApp, nameKey } from "../../../history/people.js";
import type { Account } from "../../../history/snapshot.js";
import type { Login } from "../../../history/types.js";
import { likelyMeant } from "../../../policy/config/problems.js";
import { listWorkedIn } from "../../../store/dashboard/activity.js";
import { findAccounts, findPeopleNamed, keepInvolved } from "../../../store/dashboard/people.js";
import type { Owner } from "../../auth/viewers.js";
import { Problem } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { findColleagues } from "../colleagues.js";
import { Breadcrumb, Frame } from "../frame.js";
import { readQueueOf } from "../open-work.js";
import { absencesPath, ownerNamedIn, type PageRequest, personPath } from "../page.js";
import { Reviews } from "../waiting.js";
import { holdingsSection } from "./reliance.js";

/** Draws a person's open reviews, and the code that depends on them alone. The address may use a former login. */
export async function personPage(request: PageRequest): Promise<Markup | undefined> {
  const owner = ownerNamedIn(request);
  const typed = request.parameters.login!;
  if (!owner?.isMember || /\p{Cc}/u.test(typed)) return undefined;
  const { login, meant, hasLeft } = await findPerson(request.services, owner, nameKey(typed));
  const queue = login ? await readQueueOf(request.services, owner.repositories, login) : undefined;
  const name = login ?? typed;
  return (
    <Frame request={request} title={`${name} in ${owner.login}`}>
      <header>
        <Breadcrumb request={request} owner={owner} here={name} />
        <h1>{name}</h1>
        {nameKey(name) !== nameKey(typed) && <p class="muted">Formerly {typed}.</p>}
        {hasLeft && (
          <p class="muted">
            They have left, or never had access: they are neither a member nor a collaborator where they worked.
          </p>
        )}
        {login === request.viewer.login && <a href={absencesPath(request.site, owner)}>Book or cancel your absences</a>}
      </header>
      {queue ? (
        <Reviews request={request} queue={queue} title="Open reviews" />
      ) : (
        <Problem>
          Nobody called <bdi>{typed}</bdi> is a member of {owner.login}, or has taken part in the repositories that you
          can see. {meant && ["Did you mean ", <a href={personPath(request.site, owner, meant)}>{meant}</a>, "?"]}
        </Problem>
      )}
      {login && (await holdingsSection(request, owner.repositories, login))}
    </Frame>
  );
}

/**
 * Tells whether someone is neither a member nor a collaborator. It is false if GitHub cannot say, and it looks only at
 * the repositories where they have worked.
 */
async function hasLeft(services: Services, { repositories }: Owner, { id, login }: Account): Promise<boolean> {
  const ids = repositories.map((repository) => repository.id);
  const worked = await listWorkedIn(services.database.sql, ids, 0, nameKey(login));
  const mentions = worked.map((repositoryId) => ({ id, login, repositoryId, wasAsked: true }));
  return mentions.length > 0 && !isApp(login) && !(await findColleagues(services, repositories, mentions)).has(id);
}

/**
 * Returns the person's present `login`, or else the member who was probably `meant`. Someone who is known only from
 * repositories that the viewer cannot see is not found, just like someone who does not exist.
 */
async function findPerson(
  services: Services,
  owner: Owner,
  name: string,
): Promise<{ login?: Login; meant?: Login; hasLeft?: boolean }> {
  const { sql } = services.database;
  const ids = owner.repositories.map(({ id }) => id);
  const [person] = await findPeopleNamed(sql, [name]);
  const [involved] = person ? await keepInvolved(sql, [person.login], ids) : [];
  if (person && involved) return { login: involved, hasLeft: await hasLeft(services, owner, person) };
  // Reading the members can take a call to GitHub, and saves those who were not stored yet.
  const members = await findAccounts(sql, [...(await services.directories.memberIds(owner.repositories[0]!))]);
  const member = members.find(({ id, login }) => id === person?.id || nameKey(login) === name);
  if (member) return { login: member.login };
  return {
    meant: likelyMeant(
      name,
      members.map(({ login }) => login),
    ),
  };
}
