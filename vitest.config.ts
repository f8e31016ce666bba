import { defineConfig, type TestProjectConfiguration } from "vitest/config";
import { reportSkipped } from "./test/support/report-skipped.js";

const EVERY_TEST = ["test/**/*.test.ts"];

/**
 * With a PostgreSQL server, every test runs on it, since it is quicker and its SQL is the stricter. These files run on
 * the embedded database as well: they cover its folder, its thread and the one session that all connections share.
 */
const EMBEDDED_TOO = [
  "test/store/{database,queue}.test.ts",
  "test/operations/{disk,events,lifecycle,processes,trouble,upgrade}.test.ts",
  "test/cli/operator.test.ts",
  "test/stories/app.test.ts",
];

function project(name: string, include: string[], serverUrl: string = ""): TestProjectConfiguration {
  return {
    test: {
      name,
      include,
      env: { TEST_DATABASE_URL: serverUrl },
      testTimeout: 120_000,
      hookTimeout: 120_000,
      // A worker loads the app and GitHub's schemas once, for all its files. A test must undo any global change it makes.
      isolate: false,
      // Optimising the embedded database's WebAssembly takes longer than a test file would gain from it.
      execArgv: ["--liftoff-only"],
    },
  };
}

const serverUrl = process.env.TEST_DATABASE_URL;

export default defineConfig({
  test: {
    projects: serverUrl
      ? [project("server", EVERY_TEST, serverUrl), project("embedded", EMBEDDED_TOO)]
      : [project("embedded", EVERY_TEST)],
    // Many tests spend their time waiting, so a third worker helps even on two cores.
    maxWorkers: 3,
    reporters: ["default", { onTestRunEnd: reportSkipped }],
  },
});
