import { describe, expect, it } from "vitest";
import { Graphs } from "../../src/bot/caches/graphs.js";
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
