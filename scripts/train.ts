import { writeFile } from "node:fs/promises";
import { program } from "commander";
import { toModel } from "../src/ranking/blend/model.js";
import { FOLDS, foldWeightsPath, TRAINING_HISTORIES } from "../src/training/blend/training-histories.js";
import { readCorpus, train } from "./blend/training.js";

const names = TRAINING_HISTORIES.map(({ name }) => name);
const [folder] = program
  .name("npm run train --")
  .description("Rebuild the shipped weights, and for each fold of the training histories weights that never saw it.")
  .argument("<history-folder>", `holds NAME.jsonl.gz for each of ${names.join(", ")}`)
  .parse().args;

const corpus = await readCorpus(folder!);
for (const withoutFold of [undefined, ...FOLDS]) {
  const path = withoutFold ? foldWeightsPath(withoutFold) : "src/ranking/blend/shipped-weights.json";
  await writeFile(path, `${JSON.stringify(toModel(train(corpus, { withoutFold })))}\n`);
  console.error(`Wrote ${path}`);
}
