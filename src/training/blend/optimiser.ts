import type { Network } from "../../ranking/blend/network.js";
import type { Example } from "./examples.js";
import { gradient, type Layers } from "./gradient.js";

const MOMENTUM = 0.9;
const VARIANCE_MEMORY = 0.999;

export interface StepSize {
  rate: number;
  /** How strongly weights are drawn back to the anchor. */
  decay: number;
}

/** Improves a copy of a network by Adam, with decoupled weight decay towards `anchor`. */
export class Optimiser {
  readonly network: Network;
  private readonly means: Layers;
  private readonly variances: Layers;
  private steps = 0;

  constructor(
    start: Network,
    private readonly anchor: Layers = zeroed(start),
  ) {
    this.network = { ...start, first: start.first.slice(), second: start.second.slice() };
    this.means = zeroed(start);
    this.variances = zeroed(start);
  }

  step(batch: Example[], { rate, decay }: StepSize): void {
    const slopes = gradient(this.network, batch);
    this.steps++;
    const meanBias = 1 - MOMENTUM ** this.steps;
    const varianceBias = 1 - VARIANCE_MEMORY ** this.steps;
    for (const layer of ["first", "second"] as const) {
      const weights = this.network[layer];
      const means = this.means[layer];
      const variances = this.variances[layer];
      const anchor = this.anchor[layer];
      slopes[layer].forEach((slope, position) => {
        means[position] = MOMENTUM * means[position]! + (1 - MOMENTUM) * slope;
        variances[position] = VARIANCE_MEMORY * variances[position]! + (1 - VARIANCE_MEMORY) * slope * slope;
        const descent = means[position]! / meanBias / (Math.sqrt(variances[position]! / varianceBias) + 1e-6);
        weights[position]! -= rate * (descent + decay * (weights[position]! - anchor[position]!));
      });
    }
  }
}

function zeroed({ first, second }: Layers): Layers {
  return { first: new Float64Array(first.length), second: new Float64Array(second.length) };
}
