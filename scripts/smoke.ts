/** Drives a running app, or the Action, through a scratch repository on GitHub, and reports what GitHub does where its docs are silent. */
import { Command, InvalidArgumentError } from "commander";
import { loadEnvironment } from "../src/cli/environment.js";
import { PROBES } from "./smoke/probes.js";
import { Scratch, type SmokeOptions } from "./smoke/scratch.js";
import { STEPS, untriedForAction } from "./smoke/steps.js";

function seconds(text: string): number {
  if (!(Number(text) >= 0)) throw new InvalidArgumentError("Give a number of seconds.");
  return Number(text) * 1000;
}

const program = new Command("npm run smoke --")
  .description(
    "Run it beside the app's .env while the app is serving, or give --action. GITHUB_TOKEN belongs to an admin of the repository, and " +
      "REVIEWER_TOKEN (classic, with repo and notifications) to someone else who can write to it.",
  )
  .argument("<OWNER/REPO>", "a scratch repository with a first commit, and no pull requests or config of its own")
  .requiredOption("--second <login>", "a third person who can write to it, and will be asked to review")
  .option("--action <OWNER/REPO@REF>", "try the README's workflows with this Action, instead of the app")
  .option("--team <slug>", "a team with access and with auto-assignment switched on")
  .option("--crowd <logins...>", "14 more collaborators, who will be asked to review")
  .option("--long", "also write a pull request of 251 commits, which takes five minutes")
  .option("--remove-access", "at the end, remove the second person as a collaborator")
  .option("--wait <seconds>", "for each thing to happen", seconds, 120_000)
  .option("--pause <seconds>", "between looks at GitHub", seconds, 1_000)
  .parse();

const report = (verdict: string, subject: string, detail: string): void =>
  console.log(`${verdict.padEnd(10)} ${subject}: ${detail}`);

const scratch = await Scratch.open(program.args[0]!, program.opts<SmokeOptions>(), await loadEnvironment()).catch(
  (error: Error) => program.error(`error: ${error.message}`),
);

async function attempt(subject: string, run: () => Promise<[verdict: string, detail: string]>): Promise<boolean> {
  try {
    const [verdict, detail] = await run();
    report(verdict, subject, detail);
    return true;
  } catch (error) {
    report("FAILED", subject, (error as Error).message);
    process.exitCode = 1;
    return false;
  }
}

try {
  for (const [subject, step] of Object.entries(STEPS)) {
    if (!(await attempt(subject, async () => ["ok", await step(scratch)]))) break;
  }
  if (scratch.options.action) {
    for (const [subject, need] of await untriedForAction(scratch)) report("not tried", subject, `needs ${need}`);
  } else if (scratch.isInstalled) {
    // From here on GitHub alone is watched.
    await scratch.setConfig({ mode: "off" });
    for (const [subject, probe] of Object.entries(PROBES)) {
      await attempt(subject, async () => {
        const finding = await probe(scratch);
        return "needs" in finding ? ["not tried", `needs ${finding.needs}`] : ["observed", finding.observed];
      });
    }
  }
} finally {
  await scratch.cleanUp();
}
