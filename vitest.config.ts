import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    // Optimising the embedded database's WebAssembly takes longer than a test file would gain from it.
    execArgv: ["--liftoff-only"],
  },
});
