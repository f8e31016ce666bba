import { join } from "node:path";
import type { Span } from "../../src/history/time.js";
import { foldWeightsPath, TRAINING_HISTORIES } from "../../src/training/blend/training-histories.js";
import { readWeightsFile } from "../../src/training/blend/weights-file.js";

/** Weights that never saw this history. Undefined for one outside training, which the shipped weights serve. */
export async function heldOutWeights(name: string): Promise<unknown> {
  const history = TRAINING_HISTORIES.find((each) => each.name === name);
  return history && readWeightsFile(foldWeightsPath(history.fold));
}

export function historyPath(folder: string, name: string): string {
  return join(folder, `${name}.jsonl.gz`);
}

/** The projects on which the MIRRec paper reports. */
export const MIRREC_NAMES: string[] = ["bitcoin", "django", "electron", "react", "scala"];

/** The open-source projects among the histories. The others are teams, which are closer to the product's users. */
export const PROJECTS: string[] = [...MIRREC_NAMES, "secp256k1"];

const OTHER_SPANS: Record<string, [from: string, to: string]> = {
  ...Object.fromEntries(PROJECTS.map((name) => [name, ["2019-06-01", "2021-12-01"]])),
  comm: ["2023-10-01", "2025-10-01"],
  "meta-velox": ["2024-04-01", "2026-04-01"],
  spdk: ["2019-01-01", "2020-07-01"],
};

/** The months in which a history is scored. */
export function scoredSpan(name: string): Span {
  const [from, to] = OTHER_SPANS[name] ?? ["2024-07-01", "2026-07-01"];
  return { from: Date.parse(from), to: Date.parse(to) };
}
