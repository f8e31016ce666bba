import { DAY, HOUR } from "../../src/history/time.js";
import type { PullRequest } from "../../src/history/types.js";
import { createBlendRanker } from "../../src/ranking/blend/blend-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import type { RepositoryContext } from "../../src/ranking/ranker.js";
import { seededRandom } from "../../src/training/sampling.js";
import { pull as plainPull } from "../history/builders.js";

export const START = Date.UTC(2024, 0, 1, 9);

export function pull(number: number, day: number, fields: Partial<PullRequest> & { by?: string[] } = {}): PullRequest {
  const { by = [], ...rest } = fields;
  const createdAt = Math.round(START + day * DAY);
  return plainPull(number, 0, {
    author: "ana",
    createdAt,
    files: ["api/a.ts"],
    reviews: by.map((login) => ({ by: login, at: createdAt + 2 * HOUR })),
    ...rest,
  });
}

export const series = (count: number, make: (number: number) => PullRequest) =>
  Array.from({ length: count }, (_, position) => make(position + 1));

export function rank(history: PullRequest[], asked: PullRequest, context: RepositoryContext = {}, model?: unknown) {
  const query = { pull: asked, at: asked.createdAt, context };
  return createBlendRanker(new HistoryIndex(history), model).rank(query);
}

export const AREAS = {
  api: ["bob", "cy", "dee"],
  web: ["eli", "fay", "gus"],
  docs: ["hal", "ivy", "jo"],
  store: ["kit", "lou", "max"],
};

/** Twelve people, three to an area, the first of whom reviews most. Two pull requests a day. */
export function teamHistory(count: number, seed = 1): PullRequest[] {
  const random = seededRandom(seed);
  const any = <Item>(items: Item[], bias = 1) => items[Math.floor(random() ** bias * items.length)]!;
  return series(count, (number) => {
    const [area, experts] = any(Object.entries(AREAS));
    const author = any(random() < 0.5 ? experts : Object.values(AREAS).flat());
    const others = experts.filter((login) => login !== author);
    const by = [...new Set([any(others, 1.5), any(others, 1.5)])].sort();
    const made = pull(number, (number + random()) / 2, { author, by, files: [`${area}/${any([..."abcdef"])}.ts`] });
    return { ...made, reviewComments: random() < 0.4 ? [{ by: by[0]!, at: made.createdAt + 3 * DAY * random() }] : [] };
  });
}
