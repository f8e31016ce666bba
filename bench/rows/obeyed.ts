import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { duration, type Figure, megabytes } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { runCommand } from "../support/processes.js";

const MOST_FOR_REPORT = 2.5;

const SPANS = [
  { label: "a month", from: "2021-11-01" },
  { label: "a year", from: "2020-12-01" },
];

export async function* obeyed(fixtures: Fixtures): AsyncGenerator<Figure> {
  const folder = mkdtempSync(join(tmpdir(), "reviewgraph-bench-"));
  const runs = {
    "The obeyed protocol": ["--protocol", "obeyed"],
    "The summary in the terminal": [],
    "A report": ["--report", join(folder, "report.html")],
  };
  try {
    for (const { label, from } of SPANS) {
      const backtest = ["backtest", fixtures.file("django"), "--from", from, "--to", "2021-12-01"];
      const replay = await runCommand(...backtest, "--json");
      for (const [what, options] of Object.entries(runs)) {
        const { time, peakBytes } = await runCommand(...backtest, ...options);
        yield {
          what: `${what} for ${label} of django, whole process`,
          measured: `${duration(time)} and ${megabytes(peakBytes)}, ${(time / replay.time).toFixed(1)} times the replay`,
          baseline: `${duration(replay.time)} for a replay alone`,
          ...(what === "A report" && {
            target: { text: `under ${MOST_FOR_REPORT} times`, met: time < MOST_FOR_REPORT * replay.time },
          }),
        };
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
