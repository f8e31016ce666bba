/** Opens the PostgreSQL server or the embedded database, and explains why one cannot be used. */
import { resolve } from "node:path";
import { connect, type Database } from "./database.js";
import { explainFault, hasCluster, startEmbedded } from "./embedded.js";
import { isSetUp, migrate } from "./migrate.js";
import { DatabaseSetupError } from "./setup-error.js";
import { isServed } from "./socket.js";

export interface DatabaseSettings {
  databaseUrl?: string;
  dataDir: string;
}

type OnError = (error: Error) => void;
type DriverError = Error & { code?: string };

const UNTRUSTED_CERTIFICATE = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/;
// PostgreSQL's codes for a missing privilege, and for having no schema that the user may see.
const MAY_NOT_CREATE = ["42501", "3F000"];
// PostgreSQL's classes for lack of resources, failed reads or writes, and corruption.
const STORAGE_FAULT = /^(53|58|XX)/;

/**
 * Opens the server at `databaseUrl`, or else starts the embedded database. It creates and migrates the tables as
 * needed.
 */
export function openDatabase(settings: DatabaseSettings, onError: OnError): Promise<Database> {
  return open(settings, onError, true);
}

/**
 * Like `openDatabase`, but refuses to create one. A command run in the wrong folder would otherwise report success on
 * an empty database.
 */
export async function openExistingDatabase(settings: DatabaseSettings, onError: OnError): Promise<Database> {
  if (!settings.databaseUrl && !hasCluster(embeddedFolder(settings))) {
    throw new DatabaseSetupError(
      `There is no database in ${resolve(settings.dataDir)}. Run this in the folder where \`reviewgraph serve\` runs, or set its DATA_DIR or DATABASE_URL.`,
    );
  }
  return open(settings, onError, false);
}

/** Opens the database for an operator's command. If the app is serving the embedded database, this connects to that. */
export async function visitDatabase(settings: DatabaseSettings, onError: OnError): Promise<Database> {
  const served = !settings.databaseUrl && (await isServed(embeddedFolder(settings)));
  return served ? connectTo(settings, onError) : openExistingDatabase(settings, onError);
}

async function open(settings: DatabaseSettings, onError: OnError, mayCreate: boolean): Promise<Database> {
  const stopEmbedded = settings.databaseUrl ? undefined : await startEmbedded(embeddedFolder(settings), onError);
  const database = connectTo(settings, onError);
  const close = async (): Promise<void> => {
    await database.close();
    await stopEmbedded?.();
  };
  try {
    if (settings.databaseUrl) await database.sql("select").catch(explainUnreachable);
    if (!(await isSetUp(database.sql)) && !mayCreate) {
      throw new DatabaseSetupError(
        "The database holds no Reviewgraph tables. Use the DATABASE_URL or DATA_DIR that `reviewgraph serve` has.",
      );
    }
    await migrate(database);
  } catch (error) {
    await close();
    throw await explainUnusable(settings, error as DriverError);
  }
  return { ...database, close };
}

function explainUnreachable({ code = "", message }: DriverError): never {
  throw new DatabaseSetupError(
    UNTRUSTED_CERTIFICATE.test(code)
      ? `The database's certificate is not trusted (${message}). Download your provider's CA certificate, and add sslrootcert=ITS_PATH to DATABASE_URL.`
      : `Cannot reach the database: ${message || code}. Check DATABASE_URL.`,
  );
}

async function explainUnusable(settings: DatabaseSettings, error: DriverError): Promise<Error> {
  if (error instanceof DatabaseSetupError) return error;
  const { code = "" } = error;
  // The migration library passes some failures on without their code, and with their stack.
  const message = error.message.split("\n")[0]!;
  if (!settings.databaseUrl) {
    const isFault = STORAGE_FAULT.test(code) || message.startsWith("Connection terminated");
    return isFault ? explainFault(embeddedFolder(settings), message) : error;
  }
  if (MAY_NOT_CREATE.includes(code) || /permission denied/.test(message)) {
    return new DatabaseSetupError(
      `The user in DATABASE_URL may not create tables (${message}). Make it the database's owner, or grant it CREATE on both the database and the schema public.`,
    );
  }
  return new DatabaseSetupError(`The database could not be migrated: ${message}`);
}

function connectTo(settings: DatabaseSettings, onError: OnError): Database {
  const embedded = { host: embeddedFolder(settings), user: "postgres", database: "postgres" };
  return connect(settings.databaseUrl ? { connectionString: settings.databaseUrl } : embedded, onError);
}

function embeddedFolder(settings: DatabaseSettings): string {
  return resolve(settings.dataDir, "postgres");
}
