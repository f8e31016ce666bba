import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { writeHistoryFile } from "../../src/history/history-file.js";
import { reviewgraph } from "../backtest/run-cli.js";
import { expectFitsPhone, expectReadableInLightAndDark, rowsOf, section, useBrowser } from "./browser.js";
import { WITHOUT_BROWSER } from "./chromium.js";
import { pastPulls, times } from "./scene.js";

const folder = mkdtempSync(join(tmpdir(), "reviewgraph-report-"));
const [history, report] = [join(folder, "shop.jsonl"), join(folder, "report.html")];
const [ODD_LOGIN, ODD_DIRECTORY] = ["<u>eve</u>", "<img src=x onerror=alert(1)>/"];
let printed;

beforeAll(async () => {
  const changes = times(
    40,
    { file: "db/pool.ts", author: "ana", reviewer: "bob" },
    { file: "db/pool.ts", author: "ana", reviewer: "cleo" },
    { file: `${ODD_DIRECTORY}a.ts`, author: "bob", reviewer: ODD_LOGIN },
  );
  await writeHistoryFile(history, pastPulls(Date.parse("2024-06-01"), changes));
  const run = reviewgraph("backtest", history, "--from", "2024-04-01", "--json", "--report", report);
  expect(run.status, run.stderr).toBe(0);
  printed = JSON.parse(run.stdout);
});
afterAll(() => rmSync(folder, { recursive: true }));

it("names the history, and not the folder that holds it", () => {
  const html = readFileSync(report, "utf8");
  expect(html).toContain("reviewers for shop</h1>");
  expect(html).not.toContain(folder);
});

it("refuses to write over the history", () => {
  const run = reviewgraph("backtest", history, "--report", history);
  expect([run.status, run.stderr]).toEqual([1, expect.stringContaining("the history file itself")]);
});

describe.skipIf(WITHOUT_BROWSER)("the report in a browser", () => {
  const newPage = useBrowser();
  async function open(file = report) {
    const page = await newPage();
    await page.goto(pathToFileURL(file).href);
    return page;
  }

  it("shows accuracy, calibration and the papers' baselines only on request", async () => {
    expect(await (await open()).locator("main").innerText()).not.toMatch(/MRR|calibration|chrev|Gini/i);
    expect(printed.rankers[0]).toMatchObject({ mrr3: expect.any(Number), calibrationError: expect.any(Number) });

    const file = join(folder, "paper.html");
    const run = reviewgraph(
      "backtest",
      history,
      "--from",
      "2024-04-01",
      "--json",
      "--protocol",
      "paper",
      "--report",
      file,
    );
    const page = await open(file);
    const rows = await rowsOf(page, "Accuracy against the baselines");
    expect(rows.map(([name]) => name.split(" ")[0]).join()).toBe("blend,most-active,hypergraph,chrev,revfinder,cn");
    expect(rows.map(([, ...cells]) => cells.map((cell) => cell.split("%")[0]))).toEqual(
      JSON.parse(run.stdout).rankers.map(({ top1, top3, top5, pickHit, busiestPicked }) =>
        [top1, top3, top5, busiestPicked && pickHit].map((rate) => rate?.toFixed(1) ?? "–"),
      ),
    );
    for (const name of ["Accuracy over time", "Calibration"]) {
      expect(await section(page, name).locator("svg.plot:visible").count(), name).toBe(1);
    }
    await expectFitsPhone(page);
  });

  it("shows people and directories as text", async () => {
    const page = await open();
    expect((await rowsOf(page, "Who knows which directories")).map(([path]) => path)).toContain(ODD_DIRECTORY);
    expect(await page.locator(".map thead bdi").allInnerTexts()).toContain(ODD_LOGIN);
    expect(await page.locator("img, u, script, [src], a:not([href^='#'])").count()).toBe(0);
  });

  it("leads with the simulation's three figures beside the team's, and says how to set the bot up", async () => {
    const page = await open();
    const simulated = JSON.parse(
      reviewgraph("backtest", history, "--from", "2024-04-01", "--json", "--protocol", "obeyed").stdout,
    );
    const cards = await page.locator("main > header + .figures dd").allInnerTexts();
    expect(cards.map((card) => card.match(/\d+(?=%)/g).map(Number))).toEqual(
      ["expertise", "busiest", "silent"].map((name) =>
        [simulated.rankers[0][name], simulated.real[name]].map(Math.round),
      ),
    );
    expect(await rowsOf(page, "All the figures")).toHaveLength(7);
    const config = join(folder, "advised.yml");
    writeFileSync(config, await section(page, "Suggested settings").locator("pre").innerText());
    expect(readFileSync(config, "utf8")).toContain("count: 1\nspreadLoad: 1\n");
    expect(reviewgraph("check-config", config).status).toBe(0);
    const loads = await rowsOf(page, "Review load");
    expect(loads.find(([login]) => login === "bob")[1]).toBe("20");
    expect(loads.reduce((sum, cells) => sum + Number(cells[2]), 0)).toBe(simulated.rankers[0].pulls);
  });

  it("fits a phone, and reads in light and dark", async () => {
    const page = await open();
    await expectFitsPhone(page);
    await expectReadableInLightAndDark(page);
  });

  it("copes with one month, and a ranker that states no chances", async () => {
    const file = join(folder, "plain.html");
    reviewgraph("backtest", history, "--from", "2024-05-20", "--ranker", "most-active", "--report", file);
    const page = await open(file);
    expect(await rowsOf(page, "Accuracy against the baselines")).toHaveLength(1);
    expect(await section(page, "Calibration").innerText()).toContain("without stating chances");
    expect(await page.content()).not.toMatch(/NaN|undefined/);
  });
});
