import { readFile } from "node:fs/promises";
import { InputError } from "../../history/input-error.js";
import { toNetwork } from "../../ranking/blend/model.js";

/**
 * Reads weights that `npm run train` wrote. Any other file is refused, so that nobody gets the shipped weights
 * unawares.
 */
export async function readWeightsFile(path: string): Promise<unknown> {
  let weights: unknown;
  try {
    weights = JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    const fault = error instanceof SyntaxError ? "it is not JSON" : (error as Error).message;
    throw new InputError(`Cannot read the weights file ${path}: ${fault}.`);
  }
  if (!toNetwork(weights)) {
    throw new InputError(
      `${path} does not hold weights for this version of the blend. Make them with "npm run train".`,
    );
  }
  return weights;
}
