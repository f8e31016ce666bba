// The rows that migrations reshape. `test/operations/upgrade.test.ts` shows that nothing else is lost.
import { readdirSync, readFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { expect, it, onTestFinished } from "vitest";

const RELEASED = 2;

it("gives the first release's rows the meaning that they had", async () => {
  const database = new PGlite();
  onTestFinished(() => database.close());
  const migrations = readdirSync("migrations")
    .sort()
    .map((name) => readFileSync(`migrations/${name}`, "utf8"));
  const rows = async (text, values = []) => (await database.query(text, values)).rows;
  for (const text of migrations.slice(0, RELEASED)) await database.exec(text);
  await database.exec(`
    insert into installations values (1, 1, true), (2, 2, true);
    insert into people values (1, 'bob'), (2, 'cy'), (3, 'dee');
    insert into repositories (id, installation_id, owner, name, url, private, archived, installed_at) values
      (1, 1, 'acme', 'api', '', false, false, now()), (2, 1, 'acme', '.github', '', true, false, now()),
      (3, 2, 'other', 'api', '', false, false, now());
    insert into pull_requests (repository_id, number, title, lines, base_branch, labels, draft, created_at, updated_at,
      fetched_at, merged, first_version, version) values (1, 7, '', 0, 'main', '{}', false, now(), now(), now(), false, 1, 1);
    insert into open_reviews values (1, 7, 3);`);
  const decision = {
    candidates: [{ login: "fay", passedOverForLoad: true }, { login: "dee" }],
    picks: [{ login: "dee", id: 3 }],
  };
  await rows(
    `insert into decisions (repository_id, number, occasion, mode, goal, made_at, decision, completed)
     values (1, 7, 'silence', 'request', $1, now(), $2, true)`,
    [{ kind: "replace", people: ["bob", "cy"] }, decision],
  );
  await rows("insert into similarity_edges values (1, 7, '{5, 3}', '{0.5, 0.25}')");
  await rows("insert into picks select id, 3, 1, now() from decisions");
  for (const text of migrations.slice(RELEASED)) await database.exec(text);

  expect(await rows("select goal, decision from decisions")).toEqual([
    {
      goal: { kind: "replace", people: ["bob", "cy"], reason: "silent" },
      decision: {
        ...decision,
        candidates: [{ ...decision.candidates[0], reason: { picked: false, factor: "load" } }, { login: "dee" }],
        similarPulls: [
          { number: 5, similarity: 0.5 },
          { number: 3, similarity: 0.25 },
        ],
        // Only one substitute was found, so cy stayed.
        replacements: [{ login: "bob", reason: "silent", substitutes: ["dee"] }],
      },
    },
  ]);
  // Every open pull request is read again, and its load stands until then.
  expect(await rows("select id from repositories where upgraded_at is null and not idle_open_read")).toHaveLength(3);
  expect(await rows("select number, person_id from open_reviews")).toEqual([{ number: 7, person_id: 3 }]);
  expect(await rows("select id from repositories where private_defaults")).toEqual([{ id: 1 }]);
});
