import { z } from "zod";
import { INPUTS } from "./features.js";
import firstRelease from "./first-release-weights-map.json" with { type: "json" };
import { CALIBRATION_TERMS, type Network, OUTPUTS } from "./network.js";
import shippedWeights from "./shipped-weights.json" with { type: "json" };

const rows = z.array(z.array(z.number()));

const modelSchema = z
  .object({ inputs: z.array(z.string()), centre: z.array(z.number()), first: rows, second: rows, calibration: rows })
  .refine(({ inputs, centre, first, second, calibration }) => {
    const hasShape = (matrix: number[][], height: number, width: number): boolean =>
      matrix.length === height && matrix.every((row) => row.length === width);
    return (
      centre.length === inputs.length &&
      second.length > 0 &&
      hasShape(first, inputs.length + 1, second.length + OUTPUTS) &&
      hasShape(second, second.length, OUTPUTS) &&
      hasShape(calibration, CALIBRATION_TERMS, 1)
    );
  });

/** A network as plain JSON, with the names of the inputs that it was made for. `first` has a row for each input. */
export type Model = z.infer<typeof modelSchema>;

const INPUT_NAMES = INPUTS.map(({ name }) => name);

/** Returns undefined unless the model was made for today's inputs or for those of release 0.1. */
export function toNetwork(model: unknown): Network | undefined {
  const { data } = modelSchema.safeParse(model);
  if (!data) return undefined;
  const { inputs, centre, first, second, calibration } = migrated(data);
  if (inputs.join() !== INPUT_NAMES.join()) return undefined;
  return {
    centre,
    first: Float64Array.from(first[0]!.flatMap((_, unit) => first.map((row) => row[unit]!))),
    second: Float64Array.from(second.flat()),
    calibration: calibration.flat(),
  };
}

export function networkOrShipped(model: unknown): Network {
  return toNetwork(model) ?? toNetwork(shippedWeights)!;
}

export function toModel({ centre, first, second, calibration }: Network): Model {
  const rounded = (value: number): number => Number(value.toFixed(4)) + 0;
  const table = (height: number, width: number, cell: (row: number, column: number) => number): number[][] =>
    Array.from({ length: height }, (_, row) =>
      Array.from({ length: width }, (_, column) => rounded(cell(row, column))),
    );
  const width = centre.length + 1;
  return {
    inputs: INPUT_NAMES,
    centre: centre.map(rounded),
    first: table(width, first.length / width, (input, unit) => first[unit * width + input]!),
    second: table(second.length / OUTPUTS, OUTPUTS, (unit, output) => second[unit * OUTPUTS + output]!),
    calibration: calibration.map((weight) => [rounded(weight)]),
  };
}

/**
 * Release 0.1 had other inputs. `estimates` gives each of them, scaled, as a linear function of today's prepared inputs,
 * fitted by ridge regression on the training histories. Folding that into the first layer keeps the rest of the model.
 */
function migrated(model: Model): Model {
  const { from, to, centre, estimates } = firstRelease as {
    from: string[];
    to: string[];
    centre: number[];
    estimates: number[][];
  };
  if (model.inputs.join() !== from.join()) return model;
  const constants = model.first.at(-1)!;
  const first = Array.from({ length: to.length + 1 }, (_, input) =>
    constants.map((constant, unit) => {
      const isConstant = input === to.length;
      return estimates.reduce(
        (sum, estimate, old) =>
          sum + (estimate[input]! - (isConstant ? model.centre[old]! : 0)) * model.first[old]![unit]!,
        isConstant ? constant : 0,
      );
    }),
  );
  return { ...model, inputs: to, centre, first };
}
