import cliProgress, { type Options, SingleBar } from "cli-progress";

// Node does not find this among the named exports of the CommonJS module.
const { Format } = cliProgress;

/** A bar on standard error. `format` may hold `{left}`, which says how long is left once that is known. */
export function progressBar(format: string, options: Options = {}): SingleBar {
  return new SingleBar({
    etaBuffer: 500,
    linewrap: true,
    ...options,
    format: (given, state, payload) => {
      // Until there is a rate, the library's estimate is the word "NULL" or "INF".
      const left =
        Number.isFinite(state.eta) && state.eta > 0 ? `, ${Format.TimeFormat(state.eta, given, 5)} left` : "";
      return Format.Formatter({ ...given, format }, state, { ...payload, left });
    },
  });
}
