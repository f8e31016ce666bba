// Half of a replay's time goes into the blend's features, which depend on the history alone and not on any pick or
// tuning. A second thread therefore measures them a little ahead. The replay never waits for it: whatever has not
// arrived in time, the replay measures itself, with the same result.
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { PullRequest } from "../history/types.js";
import type { WorldSettings } from "../policy/offline-world.js";
import type { FeatureMatrix } from "../ranking/blend/features.js";

/** With fewer, the replay is over before a thread has caught up. */
const FEWEST_PULLS = 1000;

export interface FeatureOrder extends Pick<WorldSettings, "config" | "directory"> {
  /** Cleaned, oldest first, up to the last that is replayed. */
  pulls: readonly PullRequest[];
  codeownersText: string | undefined;
  /** Shared. Its one entry is the position that the replay has reached. */
  reached: Int32Array;
  port: MessagePort;
}

export interface MeasuredFeatures {
  position: number;
  features: FeatureMatrix;
}

/** A thread needs compiled code, which a run from the TypeScript sources lacks. */
export function isThreadWorthwhile(pullCount: number): boolean {
  return pullCount >= FEWEST_PULLS && availableParallelism() > 1 && import.meta.url.endsWith(".js");
}

export class FeatureThread {
  private readonly reached = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly channel = new MessageChannel();
  private readonly worker: Worker;
  private latest: MeasuredFeatures | undefined;

  /** `pulls` are cleaned and oldest first, and those from `start` up to `end` are replayed. */
  constructor(pulls: readonly PullRequest[], start: number, end: number, settings: WorldSettings) {
    const { config, directory, codeowners } = settings;
    const { reached, channel } = this;
    reached[0] = start;
    const order: FeatureOrder = {
      ...{ pulls: pulls.slice(0, end), config, directory },
      ...{ codeownersText: codeowners?.text, reached, port: channel.port2 },
    };
    const file = new URL("./feature-worker.js", import.meta.url);
    this.worker = new Worker(file, { workerData: order, transferList: [order.port], execArgv: [] });
    // The replay meets any fault in the features itself, and reports it.
    this.worker.on("error", () => {});
  }

  /** The features of the pull request at this position, if they are ready. Positions must not go backwards. */
  take(position: number): FeatureMatrix | undefined {
    Atomics.store(this.reached, 0, position);
    while (!this.latest || this.latest.position < position) {
      this.latest = receiveMessageOnPort(this.channel.port1)?.message;
      if (!this.latest) return undefined;
    }
    return this.latest.position === position ? this.latest.features : undefined;
  }

  stop(): void {
    this.channel.port1.close();
    void this.worker.terminate();
  }
}
