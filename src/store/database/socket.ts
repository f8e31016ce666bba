import { once } from "node:events";
import { createConnection } from "node:net";
import { join } from "node:path";
import { DatabaseSetupError } from "./setup-error.js";

// macOS allows 103 bytes and Linux 107, and both cut a longer path short without saying so.
const MAX_SOCKET_PATH = 103;

/** Returns the socket's path, which is where `pg` and `psql` look when the host is `folder`. */
export function socketPath(folder: string): string {
  const path = join(folder, ".s.PGSQL.5432");
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH) {
    throw new DatabaseSetupError(`DATA_DIR is too deep for a Unix socket (${path}). Choose a shorter path.`);
  }
  return path;
}

export async function isServed(folder: string): Promise<boolean> {
  const socket = createConnection(socketPath(folder));
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
