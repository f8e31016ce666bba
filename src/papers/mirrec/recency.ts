import type { Span, Time } from "../../history/time.js";

/** Equation 1: 0 at the window's start and 1 at its end. */
export function progress({ from, to }: Span, at: Time): number {
  return (at - from) / (to - from);
}

/** The time factor of equations 3 and 4. */
export function paperRecency(window: Span, at: Time): number {
  return Math.exp(progress(window, at) - 1);
}
