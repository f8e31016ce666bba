import { Matrix } from "ml-matrix";
import type { Network } from "../../ranking/blend/network.js";
import type { Example } from "./examples.js";
import { gradient, LAYERS, type Layers } from "./gradient.js";

const MOMENTUM = 0.9;
const VARIANCE_MEMORY = 0.999;

export interface Pace {
  rate: number;
  /** How strongly weights are drawn back to the anchor. */
  decay: number;
}

/** Improves a copy of a network by Adam, with decoupled weight decay towards `anchor`. */
export class Learner {
  readonly network: Network;
  private readonly means: Layers;
  private readonly variances: Layers;
  private steps = 0;

  constructor(
    start: Network,
    private readonly anchor: Layers = zeroed(start),
  ) {
    this.network = { ...start, ...mapLayers(start, (layer) => layer.clone()) };
    this.means = zeroed(start);
    this.variances = zeroed(start);
  }

  step(batch: Example[], { rate, decay }: Pace): void {
    const slopes = gradient(this.network, batch);
    this.steps++;
    const meanBias = 1 - MOMENTUM ** this.steps;
    const varianceBias = 1 - VARIANCE_MEMORY ** this.steps;
    for (const layer of LAYERS) {
      const weights = this.network[layer];
      const drag = layer === "calibration" ? 0 : decay;
      for (let row = 0; row < weights.rows; row++) {
        for (let column = 0; column < weights.columns; column++) {
          const slope = slopes[layer].get(row, column);
          const mean = MOMENTUM * this.means[layer].get(row, column) + (1 - MOMENTUM) * slope;
          const variance =
            VARIANCE_MEMORY * this.variances[layer].get(row, column) + (1 - VARIANCE_MEMORY) * slope ** 2;
          this.means[layer].set(row, column, mean);
          this.variances[layer].set(row, column, variance);
          const weight = weights.get(row, column);
          const descent = mean / meanBias / (Math.sqrt(variance / varianceBias) + 1e-6);
          weights.set(row, column, weight - rate * (descent + drag * (weight - this.anchor[layer].get(row, column))));
        }
      }
    }
  }
}

function zeroed(layers: Layers): Layers {
  return mapLayers(layers, ({ rows, columns }) => new Matrix(rows, columns));
}

function mapLayers({ first, second, calibration }: Layers, change: (layer: Matrix) => Matrix): Layers {
  return { first: change(first), second: change(second), calibration: change(calibration) };
}
