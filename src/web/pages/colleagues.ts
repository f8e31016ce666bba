// Tells colleagues (an organisation's members and collaborators) from apps, passers-by and people who have left.
import { frequencies } from "../../backtest/frequencies.js";
import type { Services } from "../../bot/services.js";
import { isApp } from "../../history/people.js";
import type { Account } from "../../history/snapshot.js";
import { HOUR } from "../../history/time.js";
import type { Repository } from "../../store/repositories.js";

/** Someone whom the history names in a repository. */
export interface Mention extends Account {
  repositoryId: number;
  /** Whether they were requested as a reviewer. If so, they had access at that time. */
  wasAsked: boolean;
}

// Reading a repository's collaborators costs calls to GitHub, and an organisation can have hundreds of repositories.
const MOST_REPOSITORIES_READ = 20;

/**
 * Returns the ids of the mentioned people who are members or collaborators today. If a repository's collaborators
 * cannot be read, anyone who was requested there is presumed to have access.
 */
export async function findColleagues(
  { directories }: Services,
  repositories: readonly Repository[],
  mentions: readonly Mention[],
): Promise<Set<number>> {
  const people = mentions.filter(({ login }) => !isApp(login));
  if (people.length === 0) return new Set();
  const members = await directories.memberIds(repositories[0]!).catch(() => undefined);
  const others = people.filter(({ id }) => !members?.has(id));
  const toRead = members ? [...frequencies(others.map(({ repositoryId }) => `${repositoryId}`)).keys()] : [];
  const collaborators = new Map<number, Set<number>>();
  await Promise.all(
    toRead.slice(0, MOST_REPOSITORIES_READ).map(async (key) => {
      const repository = repositories.find(({ id }) => `${id}` === key)!;
      const directory = await directories.of(repository, HOUR).catch(() => undefined);
      if (directory) collaborators.set(repository.id, new Set(directory.ids.values()));
    }),
  );
  const isColleague = ({ id, repositoryId, wasAsked }: Mention): boolean =>
    members?.has(id) || (collaborators.get(repositoryId)?.has(id) ?? wasAsked);
  return new Set(people.filter(isColleague).map(({ id }) => id));
}

/** Returns those of these people who are members, or collaborators in one of the repositories. */
export async function keepColleagues<Person extends Account>(
  services: Services,
  repositories: readonly Repository[],
  people: readonly Person[],
): Promise<Person[]> {
  const members = await services.directories.memberIds(repositories[0]!).catch(() => undefined);
  const mentions = people
    .filter(({ id }) => !members?.has(id))
    .flatMap(({ id, login }) => repositories.map((each) => ({ id, login, repositoryId: each.id, wasAsked: false })));
  const collaborators = await findColleagues(services, repositories, mentions);
  return people.filter(({ id }) => members?.has(id) || collaborators.has(id));
}
