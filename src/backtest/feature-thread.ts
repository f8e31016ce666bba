// Half of a replay's time goes into the blend's features, which depend on the history alone and not on any pick or
// tuning. A second thread therefore measures them a little ahead. The replay never waits for it: whatever has not
// arrived in time, the replay measures itself, with the same result.
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Login, PullRequest } from "../history/types.js";
import type { WorldSettings } from "../policy/offline-world.js";
import { type FeatureMatrix, INPUTS } from "../ranking/blend/features.js";

/** With fewer, the replay is over before a thread has caught up. */
const FEWEST_PULLS = 1000;
/** Its garbage is short-lived, and the usual room for that would be wasted. */
const LIMITS = { maxYoungGenerationSizeMb: 12 };

export interface FeatureOrder extends Pick<WorldSettings, "config" | "directory"> {
  /** Cleaned, oldest first, up to the last that is replayed. */
  pulls: readonly PullRequest[];
  codeownersText: string | undefined;
  /** Shared. Its one entry is the position that the replay has reached. */
  reached: Int32Array;
  port: MessagePort;
}

/** Numbers travel in typed arrays, which take a fraction of the time to receive. */
interface Message extends Omit<FeatureMatrix, "inputs" | "others"> {
  position: number;
  inputs: Float64Array;
  otherLogins: Login[];
  otherScores: Float64Array;
}

export function toMessage(position: number, { inputs, others, ...rest }: FeatureMatrix): Message {
  const width = rest.shortlist.length;
  const flat = new Float64Array(inputs.length * width);
  for (const [input, row] of inputs.entries()) flat.set(row, input * width);
  const otherScores = Float64Array.from(others.map(({ score }) => score));
  return { ...rest, position, inputs: flat, otherLogins: others.map(({ login }) => login), otherScores };
}

function fromMessage({ position: _, inputs, otherLogins, otherScores, ...rest }: Message): FeatureMatrix {
  const { shortlist } = rest;
  return {
    ...rest,
    inputs: INPUTS.map((_, input) => shortlist.map((_, seat) => inputs[input * shortlist.length + seat]!)),
    others: otherLogins.map((login, place) => ({ login, score: otherScores[place]! })),
  };
}

/** A thread needs compiled code, which a run from the TypeScript sources lacks. */
export function isThreadWorthwhile(pullCount: number): boolean {
  return pullCount >= FEWEST_PULLS && availableParallelism() > 1 && import.meta.url.endsWith(".js");
}

export class FeatureThread {
  private readonly reached = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly channel = new MessageChannel();
  private readonly worker: Worker;
  private latest: Message | undefined;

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
    this.worker = new Worker(file, {
      workerData: order,
      transferList: [order.port],
      execArgv: [],
      resourceLimits: LIMITS,
    });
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
    return this.latest.position === position ? fromMessage(this.latest) : undefined;
  }

  stop(): void {
    this.channel.port1.close();
    void this.worker.terminate();
  }
}
