import { setFlagsFromString } from "node:v8";

/**
 * Makes V8 collect garbage once the heap has grown by 70%. Its default of 300% wastes much memory with large histories.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString("--heap-growing-percent=70");
}
