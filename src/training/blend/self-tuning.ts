import { networkOrShipped, rankField } from "../../ranking/blend/blend-ranker.js";
import { type Field, measureField } from "../../ranking/blend/inputs.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Query, Ranker } from "../../ranking/ranker.js";
import { Tuner } from "./tuner.js";

/** The blend with the live app's weekly tuning replayed. Queries must come in time order. */
export function selfTuningBlend(index: HistoryIndex, weights?: unknown): Ranker {
  const start = networkOrShipped(weights);
  const tuner = new Tuner(index, start);
  const study = (query: Query): Field => {
    tuner.advanceTo(query.at);
    const field = measureField(index, query);
    tuner.note(query, field);
    return field;
  };
  return {
    rehearse: study,
    rank(query) {
      const field = study(query);
      return rankField(index, query, field, tuner.winner ?? start);
    },
  };
}
