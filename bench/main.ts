import { availableParallelism, cpus, loadavg } from "node:os";
import { Command, Option } from "commander";
import { backfill } from "./rows/backfill.js";
import { backtest } from "./rows/backtest.js";
import { coldStart } from "./rows/cold-start.js";
import { dashboard } from "./rows/dashboard.js";
import { decisions } from "./rows/decisions.js";
import { deliveries } from "./rows/deliveries.js";
import { embedded } from "./rows/embedded.js";
import { events } from "./rows/events.js";
import { fleet } from "./rows/fleet.js";
import { followUps } from "./rows/follow-ups.js";
import { hypergraph } from "./rows/hypergraph.js";
import { innerLoop } from "./rows/inner-loop.js";
import { input } from "./rows/input.js";
import { obeyed } from "./rows/obeyed.js";
import { owners } from "./rows/owners.js";
import { quota } from "./rows/quota.js";
import { requests } from "./rows/requests.js";
import { suggest } from "./rows/suggest.js";
import { sweep } from "./rows/sweep.js";
import { teams } from "./rows/teams.js";
import { token } from "./rows/token.js";
import { waiting } from "./rows/waiting.js";
import { describe, type Row } from "./support/figures.js";
import { Fixtures, Missing } from "./support/fixtures.js";

const ROWS: Record<string, Row> = {
  hypergraph,
  "inner-loop": innerLoop,
  decisions,
  events,
  backtest,
  obeyed,
  suggest,
  token,
  "cold-start": coldStart,
  input,
  requests,
  "follow-ups": followUps,
  sweep,
  dashboard,
  owners,
  deliveries,
  teams,
  waiting,
  embedded,
  backfill,
  fleet,
  quota,
};

const { only, history } = new Command("npm run bench --")
  .description("Times the built product. Set BENCH_DATABASE_URL to a PostgreSQL server for the rows that need one.")
  .addOption(new Option("--only <name...>", "run just these rows").choices(Object.keys(ROWS)))
  .option("--history <folder>", "holds django.jsonl.gz and electron.jsonl.gz", "../shared/history")
  .parse()
  .opts<{ only?: string[]; history: string }>();

const fixtures = new Fixtures(history, process.env.BENCH_DATABASE_URL);
process.once("SIGINT", () => fixtures.close().finally(() => process.exit(130)));
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node.js ${process.version}, load ${loadavg()[0]}`);
const tally = { met: 0, missed: 0, skipped: [] as string[] };
try {
  for (const name of only ?? Object.keys(ROWS)) {
    console.log(`\n${name}`);
    try {
      for await (const figure of ROWS[name]!(fixtures)) {
        console.log(describe(figure));
        if (figure.target) tally[figure.target.met ? "met" : "missed"]++;
      }
    } catch (error) {
      if (!(error instanceof Missing)) throw error;
      console.log(`  Skipped: ${error.message}`);
      tally.skipped.push(name);
    }
  }
} finally {
  await fixtures.close();
}
console.log(`\n${tally.met} targets met and ${tally.missed} missed, in ${Math.round(process.uptime())} s.`);
if (tally.skipped.length > 0) console.log(`Skipped in whole or part: ${tally.skipped.join(", ")}.`);
