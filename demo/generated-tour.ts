import { readOwnersAudit } from "../src/bot/caches/owner-audits.js";
import { HOUR } from "../src/history/time.js";
import { findRepository } from "../src/store/repositories.js";
import type { OpenPullOptions, PullHandle } from "../stand-in/index.js";
import { type Area, generateHistory } from "./generate-history.js";
import { heading, printComment } from "./print.js";
import type { Rig } from "./rig.js";

const AREAS: Area[] = [
  { directory: "src/db", files: ["pool.ts", "migrate.ts", "orders.ts"], people: ["dara", "dmitri", "ana"] },
  { directory: "src/billing", files: ["tax.ts", "invoice.ts", "refund.ts"], people: ["bea", "bola", "dmitri"] },
  { directory: "web/checkout", files: ["cart.tsx", "pay.tsx", "form.css"], people: ["wen", "willa", "ana"] },
  { directory: "deploy", files: ["service.yml", "alerts.yml"], people: ["omar", "oksana", "dara"] },
];
const PEOPLE = [...new Set(AREAS.flatMap((area) => area.people))];
const PAST_PULLS = 400;

/** Installs the app on a made-up organisation, and shows what it does with pull requests and commands. */
export async function tourGeneratedOrganisation(rig: Rig): Promise<void> {
  const { github, clock } = rig;
  heading("A generated organisation: its people, code and history are all made up");
  const organisation = github.createOrganization("demo-org", { members: PEOPLE });
  const shop = github.createRepository("demo-org/shop", {
    private: true,
    collaborators: PEOPLE,
    files: {
      CODEOWNERS: "/src/auth/ @demo-org/security\n/deploy/ @wen\n",
      "src/auth/tokens.ts": "",
      ...Object.fromEntries(AREAS.flatMap(({ directory, files }) => files.map((file) => [`${directory}/${file}`, ""]))),
    },
  });
  organisation.createTeam("security", { members: ["oksana", "willa"], repositories: { [shop.fullName]: "write" } });
  github.importHistory(
    shop,
    generateHistory({ areas: AREAS, pulls: PAST_PULLS, days: 300, endsAt: clock.now, seed: 7 }),
  );
  github.install("demo-org");
  await rig.settled();
  console.log(`Installed on ${shop.fullName}, and read its ${PAST_PULLS} past pull requests through the API.`);

  const step = async <Result>(description: string, act: () => Result): Promise<Result> => {
    heading(description);
    clock.now += HOUR;
    const result = act();
    await rig.settled();
    return result;
  };
  const open = (options: OpenPullOptions & { files: string[] }): Promise<PullHandle> =>
    step(`${options.author} opens "${options.title}", changing ${options.files.join(" and ")}`, () =>
      shop.openPull(options),
    );
  const show = (pull: PullHandle): void => {
    console.log(`  Requested: ${pull.requested.join(", ") || "nobody"}`);
    if (pull.appComments[0]) printComment(pull.appComments[0].body);
  };
  const command = async (pull: PullHandle, by: string, words: string): Promise<void> => {
    const text = `/suggest-reviewers ${words}`.trim();
    const repliesBefore = pull.appComments.length;
    await step(`${by} comments on #${pull.number}: ${text}`, () => pull.comment(by, text));
    const reply = pull.appComments[repliesBefore];
    if (reply) printComment(reply.body);
    else show(pull);
  };

  const pooling = await open({ author: "ana", title: "Reuse idle connections", files: ["src/db/pool.ts"] });
  show(pooling);
  await command(pooling, "ana", "3");
  await command(pooling, "ana", "why @omar");
  show(
    await open({
      author: "omar",
      title: "Show tax at checkout",
      files: ["src/billing/tax.ts", "web/checkout/pay.tsx"],
    }),
  );

  await command(pooling, pooling.requested[0]!, "decline");
  await step("ana pushes a change to src/auth/tokens.ts, which the team security owns", () =>
    pooling.push({ files: ["src/auth/tokens.ts"] }),
  );
  show(pooling);

  await command(pooling, "bea", "away");
  const refunds = await open({ author: "wen", title: "WIP: partial refunds", files: ["src/billing/refund.ts"] });
  show(refunds);
  await step('wen takes "WIP" out of the title', () => refunds.edit({ title: "Partial refunds" }));
  show(refunds);
  await command(pooling, "bea", "back");
  await command(refunds, "wen", `reroll @${refunds.requested.at(-1)}`);
  await command(refunds, "wen", "request 1");
  await command(refunds, "wen", "help");

  heading("The owners page compares CODEOWNERS with who really reviews. Its findings on the file's lines:");
  const { services } = rig.app;
  const audit = await readOwnersAudit(services, (await findRepository(services.database.sql, shop.id))!);
  for (const { kind, line, path, evidence, fix } of audit.findings) {
    if (line !== null) printComment(`${kind}: line ${line}, ${path}\n  ${evidence}\n  Fix: ${fix}`);
  }

  await step("dara pushes a config with a typo", () =>
    shop.push({ by: "dara", files: { ".github/reviewgraph.yml": "cuont: 1\n" } }),
  );
  const output = shop.checkRuns.at(-1)?.output as { title: string; summary: string };
  printComment(`Check run: ${output.title}\n${output.summary}`);
}
