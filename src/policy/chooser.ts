// Who fills a place. `picking.ts` says which places a pull request has; this says who is best for each.
import { nameKey } from "../history/people.js";
import { DAY } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Query } from "../ranking/ranker.js";
import { type Part, partsIn } from "./active-people.js";
import type { CandidatePool } from "./candidate-pool.js";
import type { Config } from "./config/schema.js";
import { type KnownFile, knowledgeAround, knowledgeOf } from "./file-knowledge.js";
import type { Group } from "./name-resolver.js";
import type { Factor, PickReason } from "./pick-reason.js";
import type { Situation } from "./types.js";

const LOAD_PRICE = 0.35;
const PRESENCE_HALF_LIFE = 10 * DAY;

export interface ChooserInput {
  index: HistoryIndex;
  query: Query;
  config: Config;
  situation: Situation;
  candidatePool: CandidatePool;
}

/** One decision's choices. It remembers why it made them. */
export class Chooser {
  private readonly files: KnownFile[];
  private readonly parts: Map<Login, Part>;
  private readonly reasons = new Map<Login, PickReason>();

  constructor(private readonly input: ChooserInput) {
    this.files = knowledgeOf(input.index, input.query);
    this.parts = partsIn(input.index, input.query);
  }

  /**
   * The best of `choices` to add to `reviewing`, who are never chosen again. `choices` come from
   * `CandidatePool.choices`. Call it once for each place that is then filled.
   */
  best(choices: readonly Login[], reviewing: Group): Login | undefined {
    const left = choices.filter((login) => !reviewing.has(nameKey(login)));
    if (left.length === 0) return undefined;
    const { config, candidatePool, situation } = this.input;
    const team = left.filter((login) => this.parts.has(login) || candidatePool.pool);
    const contenders = team.length > 0 ? team : left;
    const total = contenders.reduce((sum, login) => sum + candidatePool.candidate(login).score, Number.MIN_VALUE);
    const loadOf = (login: Login): number => {
      const { fadedRequests = 0, openReviews = 0 } = situation.workloads.get(login) ?? {};
      return fadedRequests + 0.5 * openReviews;
    };
    const teamMean = contenders.reduce((sum, login) => sum + loadOf(login), 0) / contenders.length;
    const fitOf = (login: Login): number => {
      const away = situation.at - (this.parts.get(login)?.lastSeen ?? -Infinity);
      const presence = 0.4 + 0.6 * 2 ** (-away / PRESENCE_HALF_LIFE);
      return Math.sqrt(candidatePool.candidate(login).score / total) + presence * this.gain(login, choices, reviewing);
    };
    const meritOf = (login: Login): number =>
      fitOf(login) - (config.spreadLoad * LOAD_PRICE * loadOf(login)) / Math.max(1, teamMean);
    const winner = config.spreadLoad === 0 ? left[0]! : highest(contenders, meritOf);
    const note = (login: Login, factor: Factor): void => {
      const known = this.files.filter(({ changesBy }) => changesBy.has(login)).length;
      const load = { requests: situation.workloads.get(login)?.recentRequests ?? 0, teamMean };
      this.reasons.set(login, { picked: login === winner, factor, files: { known, outOf: this.files.length }, load });
    };
    const factorAgainst = (login: Login): Factor => (fitOf(login) > fitOf(winner) ? "load" : "knowledge");
    for (const login of left.slice(0, left.indexOf(winner))) note(login, factorAgainst(login));
    note(winner, winner === left[0] ? "rank" : factorAgainst(left[0]!));
    return winner;
  }

  /** Someone to add beside `reviewing` so that they learn `path`, if the config asks for one here. */
  learner(choices: readonly Login[], reviewing: Group): { login: Login; path: string } | undefined {
    const { index, query, config, candidatePool } = this.input;
    if (!config.learner || reviewing.size > config.count) return undefined;
    for (const { path, changesBy } of knowledgeAround(index, query, this.files)) {
      const knowers = [...changesBy.keys()].filter((login) => !candidatePool.eligibility.standingExclusionOf(login));
      const login = choices.find((choice) => !reviewing.has(nameKey(choice)) && !changesBy.has(choice));
      if (knowers.length === 1 && login !== undefined) return { login, path };
    }
    return undefined;
  }

  /** For a task that is no review, such as being an assignee: those with the least load for their rank first. */
  inOrder(choices: readonly Login[]): Login[] {
    return [...choices];
  }

  /** Why someone was chosen, or passed over for someone ranked lower. */
  reasonFor(login: Login): PickReason | undefined {
    return this.reasons.get(login);
  }

  private gain(login: Login, choices: readonly Login[], reviewing: Group): number {
    let [gain, knowable] = [0, 0];
    for (const { changesBy } of this.files) {
      const most = Math.max(0, ...choices.map((choice) => changesBy.get(choice) ?? 0));
      if (most === 0) continue;
      const worth = (changes = 0): number => (changes > 0 ? 0.5 + (0.5 * Math.min(changes, most)) / most : 0);
      const held = [...changesBy].map(([person, changes]) => (reviewing.has(nameKey(person)) ? worth(changes) : 0));
      gain += Math.max(0, worth(changesBy.get(login)) - Math.max(...held));
      knowable++;
    }
    return knowable && gain / knowable;
  }
}

function highest(people: readonly Login[], measure: (login: Login) => number): Login {
  const values = people.map(measure);
  return people[values.indexOf(Math.max(...values))]!;
}
