// The other end of `feature-thread.ts`.
import { workerData } from "node:worker_threads";
import { pullAsOf } from "../history/as-of.js";
import { parseCodeowners } from "../policy/codeowners.js";
import { OfflineWorld } from "../policy/offline-world.js";
import { measureFeatures } from "../ranking/blend/features.js";
import { Timeline } from "../training/timeline.js";
import { type FeatureOrder, toMessage } from "./feature-thread.js";

/** Once the replay has caught up, this thread skips so far ahead, and leaves those in between to it. */
const LEAD = 12;
/** Features that wait to be taken use memory. */
const MOST_AHEAD = 200;
const PAUSE = 20;

const { pulls, config, directory, codeownersText, reached, port } = workerData as FeatureOrder;
const codeowners = codeownersText === undefined ? undefined : parseCodeowners(codeownersText);
const timeline = new Timeline(pulls);
const world = new OfflineWorld(timeline.index, { config, directory, codeowners });

for (let position = 0; ; position++) {
  while (position - Atomics.load(reached, 0) > MOST_AHEAD) Atomics.wait(reached, 0, reached[0]!, PAUSE);
  if (position <= Atomics.load(reached, 0)) position = Atomics.load(reached, 0) + LEAD;
  const pull = pulls[position];
  if (!pull) break;
  const at = pull.createdAt;
  timeline.advanceTo(at);
  const features = measureFeatures(timeline.index, world.query(pullAsOf(pull, at), at));
  port.postMessage(toMessage(position, features));
}
