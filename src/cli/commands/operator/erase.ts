import { readSettings } from "../../../bot/settings.js";
import { InputError } from "../../../history/input-error.js";
import { nameKey } from "../../../history/people.js";
import { visitDatabase } from "../../../store/database/open.js";
import { clearTraces } from "../../../store/database/tidy.js";
import { erasePerson, findAccount, findAccountById } from "../../../store/people.js";
import { loadEnvironment } from "../../environment.js";

export async function eraseCommand(person: string): Promise<void> {
  const settings = readSettings(await loadEnvironment());
  const database = await visitDatabase(settings, () => {});
  try {
    const id = Number(/^id:(\d{1,15})$/i.exec(person.trim())?.[1]);
    // An id that is not stored yet is still barred from now on.
    const account = id
      ? ((await findAccountById(database.sql, id)) ?? { id, login: `id:${id}` })
      : await findAccount(database.sql, nameKey(person));
    if (!account) {
      throw new InputError(`Nobody is stored as ${person}. If they were renamed, give their GitHub id as id:NUMBER.`);
    }
    await erasePerson(database, account);
    await clearTraces(database).catch((error: Error) => {
      throw new InputError(
        `${account.login} is erased, but still in the database's files (${error.message}). Fix that, and erase id:${account.id}.`,
      );
    });
    console.log(`Erased ${account.login}. What stays:`);
    console.log(`- the id ${account.id}, so that nothing brings them back;`);
    console.log(
      "- their login wherever someone typed it: a config, or a pull request's title, branch, labels or paths;",
    );
    console.log(
      "- their login in events from GitHub that are still to be handled, or come later, while those are queued;",
    );
    if (settings.databaseUrl)
      console.log("- deleted rows in the server's files and write-ahead log, until it reuses them;");
    console.log("- backups, the app's log, and comments on GitHub.");
  } finally {
    await database.close();
  }
}
