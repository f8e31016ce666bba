import { readSettings } from "../../../bot/settings.js";
import { InputError } from "../../../history/input-error.js";
import { copyDatabase } from "../../../store/copy-database.js";
import { openDatabase, openExistingDatabase } from "../../../store/database/open.js";
import { loadEnvironment } from "../../environment.js";

export async function moveDatabaseCommand(): Promise<void> {
  const { databaseUrl, dataDir } = readSettings(await loadEnvironment());
  if (!databaseUrl) throw new InputError("Set DATABASE_URL to the empty database that the data should move to.");
  // Unlike `visitDatabase`, this fails while the app is running, so nothing can be written during the copy.
  const source = await openExistingDatabase({ dataDir }, () => {});
  try {
    const target = await openDatabase({ databaseUrl, dataDir }, () => {});
    const rows = await copyDatabase(source, target).finally(() => target.close());
    console.log(`Copied ${rows} rows. Start the app with this DATABASE_URL; ${dataDir} is no longer needed.`);
  } finally {
    await source.close();
  }
}
