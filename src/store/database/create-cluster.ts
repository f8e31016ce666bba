/** A program that makes an empty PGlite database in the folder that it is given. `embedded.ts` runs it once. */
import { MemoryFS, PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

/** Poses as a `MemoryFS` but writes to disk. For any other file system, PGlite holds several copies of every file. */
class Folder extends MemoryFS {
  override init(...call: Parameters<MemoryFS["init"]>): ReturnType<MemoryFS["init"]> {
    this.pg = call[0];
    return new NodeFS(process.argv[2]!).init(...call);
  }
}

try {
  await (await PGlite.create({ fs: new Folder(), initDbStartParams: ["--set", "shared_buffers=1MB"] })).close();
  process.exit(0);
} catch (error) {
  // Left uncaught, it would be printed with a line of minified source.
  console.error((error as Error).message);
  process.exit(1);
}
