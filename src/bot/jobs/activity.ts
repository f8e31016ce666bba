import { cleanPull } from "../../history/clean.js";
import { isPersonIn } from "../../history/people.js";
import type { SourcedEvents } from "../../history/snapshot.js";
import { applyActivity, deleteComment } from "../../store/history/events.js";
import { findPullBasics, type PullBasics } from "../../store/history/pull-basics.js";
import { isKnownAccount } from "../../store/people.js";
import { findStateRow, saveStateInputs } from "../../store/review-states.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { locateRepository } from "./installation.js";
import { readPullContext } from "./pull-context.js";
import { refreshStates } from "./sweep.js";

/**
 * Stores a review or comment straight from its delivery, which costs no quota. Only if the pull request or the person
 * is new to us does it read GitHub.
 */
export async function recordActivity(services: Services, delivered: Payloads["activity"]): Promise<void> {
  const { database } = services;
  const { repositoryId, number, person, list, event, deleted } = delivered;
  const repository = await locateRepository(services, delivered);
  if (!repository || !isPersonIn(repository, person.login)) return;
  if (deleted) return deleteComment(database, repositoryId, { number, kind: list, id: event.id });
  const findBasics = async (): Promise<PullBasics | undefined> =>
    (await findPullBasics(database.sql, repositoryId, [number])).get(number);
  let basics = await findBasics();
  // A late delivery may carry an outdated login, so people are added or renamed only from a fresh read of GitHub.
  if (!basics || !(await isKnownAccount(database.sql, person))) {
    basics = (await readPullContext(services, delivered)) && (await findBasics());
    if (!basics) return;
  }
  const events: SourcedEvents = { commits: [], reviews: [], comments: [], reviewComments: [] };
  events[list].push({ ...event, by: person.login });
  const author = basics.authorId === person.id ? person.login : "";
  const { createdAt, merged, closedAt } = basics;
  const pull = {
    ...events,
    number,
    author,
    createdAt,
    merged,
    closedAt: closedAt ?? undefined,
    files: [],
    laterFiles: [],
    namedPeople: repository.namedPeople,
  };
  const cleaned = cleanPull(pull);
  await applyActivity(database, repositoryId, { number, person, events: cleaned });

  const row = await findStateRow(database.sql, delivered);
  if (!row || cleaned[list].length === 0) return;
  const isStored = row.pull[list].some(({ id }) => id === event.id);
  // A review also changes GitHub's requests, so the pull request is read again. A comment only restarts a wait.
  if (!isStored && list === "reviews") {
    const { installationId } = delivered;
    return services.queue.add(job("pull", { installationId, repositoryId, number }));
  }
  const added = { [list]: [...row.pull[list], ...cleaned[list]] };
  if (!isStored)
    await saveStateInputs(database.sql, {
      ...row,
      pull: { ...row.pull, ...added },
      accounts: [...row.accounts, person],
    });
  await refreshStates(services, repository, [number]);
}
