import { describe, expect, it } from "vitest";
import { Graphs } from "../../src/bot/caches/graphs.js";
import { loadHistory } from "../../src/store/history/load-history.js";
import { erasePerson, findAccount, saveAccounts } from "../../src/store/people.js";
import { configured, installed } from "../operations/support/scenes.js";
import { useRig } from "../support/rig.js";

const rig = useRig();
const database = () => rig().app.services.database;

/** Two repositories that share nobody, each with one pull request by its first person that its second reviewed. */
async function twoTeams(name: string) {
  const graphs = new Graphs(database().sql, () => rig().clock.now);
  const team = async (side: string) => {
    const people = ["author", "reviewer"].map((role) => `${name}-${side}-${role}`);
    const { repository } = await installed(rig(), { ...configured("mode: off"), pulls: 0, people });
    repository.openPull({ author: people[0] }).review(people[1]);
    await rig().settled();
    const index = async () => (await graphs.current(repository.id)).index;
    const accounts = await Promise.all(people.map((login) => findAccount(database().sql, login)));
    return { accounts, before: await index(), index };
  };
  return [await team("here"), await team("there")] as const;
}

describe("a graph in memory", () => {
  it("is reloaded for a rename only if it names that person", async () => {
    const [here, there] = await twoTeams("rename");
    await saveAccounts(database().sql, [{ ...here.accounts[1], login: "new-name" }]);
    expect((await here.index()).pulls).toMatchObject([{ reviews: [{ by: "new-name" }] }]);
    expect(await there.index()).toBe(there.before);
  });

  it("follows two people who swap logins", async () => {
    const [here] = await twoTeams("swap");
    const [author, reviewer] = here.accounts;
    await saveAccounts(database().sql, [
      { ...author, login: reviewer.login },
      { ...reviewer, login: author.login },
    ]);
    expect((await here.index()).pulls).toMatchObject([{ author: reviewer.login, reviews: [{ by: author.login }] }]);
  });

  it("is reloaded for an erasure only if it names that person", async () => {
    const [here, there] = await twoTeams("erase");
    await erasePerson(database(), here.accounts[1]);
    expect((await here.index()).pulls).toMatchObject([{ reviews: [] }]);
    expect(await there.index()).toBe(there.before);
  });
});

it("loads many pages whole, and in the order of opening", async () => {
  const { repository } = await installed(rig(), { ...configured("mode: off"), pulls: 0 });
  // The higher the number, the earlier the opening.
  await database().sql(
    `with added as (
       insert into pull_requests (repository_id, number, title, lines, base_branch, labels, draft, created_at,
         updated_at, fetched_at, merged, first_version, version)
       select $1, number, '', 0, 'main', array['a "b"', number::text], false, now() - number * interval '1 minute',
         now(), now(), false, 1, 1
       from generate_series(1, 2100) number
     )
     insert into pull_files select $1, number, 'file-' || number, null, true, true from generate_series(1, 2100) number`,
    [repository.id],
  );
  const numbers = Array.from({ length: 2100 }, (_, position) => 2100 - position);
  expect(await loadHistory(database().sql, repository.id, 0)).toMatchObject(
    numbers.map((number) => ({ number, files: [`file-${number}`], labels: ['a "b"', `${number}`] })),
  );
});
