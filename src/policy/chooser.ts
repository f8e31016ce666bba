// Who fills a place; `picking.ts` says which places there are. A place goes to the person with the most merit: likely
// to answer, adding most to what the reviewers know of the files, and asked least. Near equals take turns.
import { isPerson, nameKey } from "../history/people.js";
import { DAY, HOUR } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import { areaOf, FileKnowledge, type KnownFile, knowledgeGains } from "./file-knowledge.js";
import { gini } from "./gini.js";
import { chooseLearner, isLearning, type Learner, type Setting } from "./learners.js";
import { NO_WORKLOAD, type Workload } from "./load.js";
import { type Group, isTeamName, NameResolver } from "./name-resolver.js";
import { Participants } from "./participants.js";
import type { Factor, PickReason } from "./pick-reason.js";
import type { PickBasis } from "./types.js";
import { timeUntilAtWork } from "./working-time.js";

// Merit is measured against knowing all the files best, which is worth a little over 1.
/** For the root of a person's share of the ranker's scores. */
const RANK = 0.65;
/** Several reviewers can cover the files and the load between them, so rank counts this many times over. */
const RANK_AMONG_SEVERAL = { first: 3, later: 1.5 };
/** For having been seen here just now; each unanswered request cuts it. The knowledge of someone long gone keeps only part of its worth. */
const PRESENCE = { worth: 0.08, halfLife: 14 * DAY, unanswered: 1 / 3, knowledgeKept: 1 / 3 };
/** For each file that they would learn and that too few people who are likely to stay know. */
const BACKUP = { worth: 0.07, mostFiles: 20, fewKnowers: 1.5 };
/** The price of carrying the team's mean load, when the load is this uneven. It rises with the square of that. */
const LOAD = { price: 0.34, atGini: 0.25, mostRise: 2.5 };
/** For being around and yet left out, fading to nothing at this part of the mean load. */
const LEFT_OUT = { worth: 0.4, below: 0.75 };
/** The most that is paid for having been asked a moment ago, and for being off work. Only near equals are this close. */
const TURN = { price: 0.25, longestWait: 8 * HOUR };

export interface ChooserInput extends Pick<Setting, "query" | "config" | "situation" | "candidatePool"> {
  index: HistoryIndex;
}

type Merits = Record<Factor, number>;

/** One decision's choices. It remembers why it made them. */
export class Chooser {
  private readonly setting: Setting;
  private readonly reasons = new Map<Login, PickReason>();
  private readonly covered = new Map<Login, string>();
  private named?: Group;
  private meanRequests?: number;

  constructor(input: ChooserInput) {
    const { index, query, config, situation } = input;
    this.setting = {
      ...input,
      resolver: new NameResolver(config, situation.directory),
      participants: new Participants(index, query),
      knowledge: new FileKnowledge(index, query),
    };
  }

  /** The best of `choices`, which are best ranked first, to add to `reviewing`. Call it once for each place filled. */
  best(choices: readonly Login[], reviewing: Group): Login | undefined {
    const left = choices.filter((login) => !reviewing.has(nameKey(login)));
    if (left.length === 0) return undefined;
    const team = this.teamIn(choices);
    const merits = this.weigh(left, team, reviewing);
    const [winner] = byMerit(merits) as [Login];
    const above = left.slice(0, left.indexOf(winner));
    const factorAgainst = (login: Login): Factor => {
      if (!merits.has(login)) return isLearning(this.setting, login) ? "knowledge" : "activity";
      const factor = largestLead(merits.get(winner)!, merits.get(login)!);
      return factor === "load" && !team.has(login) ? "activity" : factor;
    };
    for (const login of above) this.note(login, false, factorAgainst(login));
    this.note(winner, true, above.length > 0 ? factorAgainst(above[0]!) : "rank");
    if (reviewing.size > 0 && this.reasons.get(winner)!.factor === "knowledge") this.noteCover(winner, reviewing);
    return winner;
  }

  /** Why someone has a place that belongs to no group. */
  basisFor(login: Login): PickBasis {
    const path = this.covered.get(login);
    return path === undefined ? { kind: "rank" } : { kind: "coverage", path };
  }

  /** Why someone was chosen, or passed over for someone ranked lower. */
  reasonFor(login: Login): PickReason | undefined {
    return this.reasons.get(login);
  }

  /** Best first, for a task that is no review, such as being an assignee. */
  inOrder(choices: readonly Login[]): Login[] {
    if (choices.length === 0) return [];
    return [...new Set([...byMerit(this.weigh(choices, this.teamIn(choices), new Set())), ...choices])];
  }

  /** Someone to add beside `reviewing` so that they learn, if the config asks for one here. */
  learner(choices: readonly Login[], reviewing: Group): Learner | undefined {
    const teamLoad = (): number =>
      meanOf([...this.teamIn(choices).keys()], (login) => this.workloadOf(login).fadedRequests);
    return chooseLearner(this.setting, choices, reviewing, teamLoad);
  }

  /** Those of `choices` over whom load is spread, and each one's share of it. It is never empty if they are not. */
  private teamIn(choices: readonly Login[]): Map<Login, number> {
    const { resolver, participants } = this.setting;
    const withPart = choices.every((login) => this.isNamed(login))
      ? []
      : choices.filter((login) => participants.hasPart(login));
    const team = withPart.length > 0 ? participants.teamAmong(withPart) : new Map(choices.map((login) => [login, 1]));
    for (const login of team.keys()) team.set(login, resolver.settingsOf(login).share ?? team.get(login)!);
    return team;
  }

  /** Those whom the config names to review are a team, whatever the history says. A GitHub team may be everybody. */
  private isNamed(login: Login): boolean {
    const { config, resolver } = this.setting;
    const inRules = (): string[] => config.rules.flatMap((rule) => rule.reviewers).filter((name) => !isTeamName(name));
    this.named ??= resolver.expand([...config.pool, ...config.fallback, ...inRules()]);
    return this.named.has(nameKey(login));
  }

  /** The merits of those who are in the running, in the order of `left`. */
  private weigh(left: readonly Login[], team: ReadonlyMap<Login, number>, reviewing: Group): Map<Login, Merits> {
    const { config, situation, candidatePool, resolver, participants, knowledge } = this.setting;
    const versed = preferring(left, (login) => !isLearning(this.setting, login));
    if (config.spreadLoad === 0) return new Map([[versed[0]!, NO_MERITS]]);
    const people = preferring(versed, (login) => team.has(login) || participants.hasPart(login));

    const isReviewing = memoised((login) => reviewing.has(nameKey(login)));
    const inRunning = new Set(people);
    const files = knowledge.knownTo((login) => inRunning.has(login) || isReviewing(login));
    const gains = knowledgeGains(files, isReviewing);
    const unbacked = this.filesToBackUp(files, team, isReviewing);
    const wanted = (situation.goal.kind === "command" && situation.goal.count) || config.count;
    const emphasis = reviewing.size > 0 ? RANK_AMONG_SEVERAL.later : wanted > 1 ? RANK_AMONG_SEVERAL.first : 1;
    const turnPrice = TURN.price * Math.sqrt(emphasis);
    const priceOf = this.loadPrices(team, turnPrice);
    const scores = people.map((login) => candidatePool.candidate(login).score);
    const reviewersScores = Array.from(reviewing, (key) => candidatePool.candidate(key).score);
    const totalScore = [...scores, ...reviewersScores].reduce((sum, score) => sum + score, Number.MIN_VALUE);
    // Both are measured from the best placed, so that a quiet month or a weekend counts against nobody.
    const seen = people.map((login) => participants.lastSeen(login));
    const waits = people.map((login) => timeUntilAtWork(situation.at, resolver.settingsOf(login)));
    const [latest, soonest] = [Math.max(0, ...seen), Math.min(...waits)];

    return new Map(
      people.map((login, place) => {
        const presence =
          2 ** ((seen[place]! - latest) / PRESENCE.halfLife) * PRESENCE.unanswered ** participants.unanswered(login);
        const kept = PRESENCE.knowledgeKept + (1 - PRESENCE.knowledgeKept) * presence;
        const gain = gains.get(login) ?? 0;
        const learnt = team.has(login) ? unbacked.filter((path) => !knowledge.knowersOf(path).has(login)).length : 0;
        const merits = {
          rank: RANK * emphasis * Math.sqrt(scores[place]! / totalScore),
          knowledge: gain,
          activity: PRESENCE.worth * presence - (1 - kept) * gain,
          backup: learnt && BACKUP.worth * Math.min(learnt, BACKUP.mostFiles) * kept * participants.steadiness(login),
          load: -config.spreadLoad * priceOf(login, presence),
          hours: -turnPrice * Math.min(1, (waits[place]! - soonest) / TURN.longestWait),
        };
        return [login, merits];
      }),
    );
  }

  /** The files that too few know, where teaching them costs nothing: a reviewer knows them already, or nobody does. */
  private filesToBackUp(
    known: readonly KnownFile[],
    team: ReadonlyMap<Login, number>,
    isReviewing: (login: Login) => boolean,
  ): string[] {
    const { situation, participants, knowledge } = this.setting;
    const { author } = situation.pull;
    const knowable = new Set(known.flatMap(({ path, knownAs }) => (path === knownAs ? path : [])));
    return knowledge.files.filter((path) => {
      const knowers = [...knowledge.knowersOf(path).keys()];
      if (knowable.has(path) && !knowers.some(isReviewing)) return false;
      const staying = [author, ...knowers.filter((login) => team.has(login) || isReviewing(login))];
      return staying.reduce((sum, login) => sum + participants.steadiness(login), 0) <= BACKUP.fewKnowers;
    });
  }

  /** Someone outside the team pays as much as its busiest member, so that load never favours them. */
  private loadPrices(team: ReadonlyMap<Login, number>, turnPrice: number): (login: Login, presence: number) => number {
    const { resolver } = this.setting;
    // Everyone starts at one request, or the first of a quiet month would look like a flood.
    const loads = new Map(
      Array.from(team, ([login, share]) => [login, 1 + this.workloadOf(login).fadedRequests / share]),
    );
    // A newcomer's small share is a trial, and says nothing of how even the team is.
    const all = [...loads].flatMap(([login, load]) =>
      team.get(login) === (resolver.settingsOf(login).share ?? 1) ? load : [],
    );
    const [mean, highest] = [meanOf(all, (load) => load), Math.max(...all)];
    const usualRise = Math.min(LOAD.mostRise, (gini(all) / LOAD.atGini) ** 2);
    const leastFresh = Math.min(...Array.from(team.keys(), (login) => this.workloadOf(login).freshRequests));
    return (login, presence) => {
      const { fadedRequests, freshRequests } = this.workloadOf(login);
      const part = (loads.get(login) ?? Math.max(highest, 1 + fadedRequests)) / mean;
      // A share in the config is held to firmly, however even the others are.
      const rise = (resolver.settingsOf(login).share ?? 1) === 1 ? usualRise : LOAD.mostRise;
      const leftOut = presence * Math.max(0, 1 - part / LEFT_OUT.below);
      const turn = Math.min(1, Math.max(0, freshRequests - leastFresh));
      return LOAD.price * rise * (part - 1) - LEFT_OUT.worth * leftOut + turnPrice * turn;
    };
  }

  private workloadOf(login: Login): Workload {
    return this.setting.situation.workloads.get(login) ?? NO_WORKLOAD;
  }

  private note(login: Login, picked: boolean, factor: Factor): void {
    const { knowledge, resolver } = this.setting;
    const known = knowledge.files.filter((path) => knowledge.knowersOf(path).has(login)).length;
    const isWhole = knowledge.files.length === this.setting.query.pull.files.length;
    const { share } = resolver.settingsOf(login);
    this.reasons.set(login, {
      picked,
      factor,
      ...(isWhole && { files: { known, outOf: knowledge.files.length } }),
      load: {
        requests: this.workloadOf(login).recentRequests,
        teamMean: this.teamMean(),
        ...(share !== undefined && { share }),
      },
    });
  }

  /** Over the whole team, with the author and those who cannot be asked just now, so that every page gives one figure. */
  private teamMean(): number {
    if (this.meanRequests === undefined) {
      const { candidatePool, resolver, situation } = this.setting;
      const { author } = situation.pull;
      const others = Array.from(candidatePool.everyone(), (key) => candidatePool.candidate(key).login).filter(
        (login) => !candidatePool.eligibility.standingExclusionOf(login),
      );
      const isMember =
        isPerson(author) && candidatePool.inPool(author) && (resolver.accessOf(author) ?? "read") !== "read";
      const team = this.teamIn(isMember ? [...others, author] : others);
      this.meanRequests = meanOf([...team.keys()], (login) => this.workloadOf(login).recentRequests);
    }
    return this.meanRequests;
  }

  private noteCover(login: Login, reviewing: Group): void {
    const isReviewing = (other: Login): boolean => reviewing.has(nameKey(other));
    const files = this.setting.knowledge.knownTo((other) => other === login || isReviewing(other));
    const file = files.find(({ knowers }) => ![...knowers.keys()].some(isReviewing));
    if (file) this.covered.set(login, areaOf(file));
  }
}

const NO_MERITS: Merits = { rank: 0, knowledge: 0, activity: 0, backup: 0, load: 0, hours: 0 };

/** Ties keep their order, which is by rank. */
function byMerit(merits: ReadonlyMap<Login, Merits>): Login[] {
  return Array.from(merits, ([login, parts]) => ({
    login,
    total: Object.values(parts).reduce((sum, part) => sum + part),
  }))
    .sort((first, second) => second.total - first.total)
    .map(({ login }) => login);
}

function largestLead(winner: Merits, other: Merits): Factor {
  const lead = (factor: Factor): number => winner[factor] - other[factor];
  return (Object.keys(winner) as Factor[]).reduce((best, factor) => (lead(factor) > lead(best) ? factor : best));
}

/** Those who pass the test, or everyone if nobody does. */
function preferring(people: readonly Login[], test: (login: Login) => boolean): readonly Login[] {
  const passing = people.filter(test);
  return passing.length > 0 ? passing : people;
}

function meanOf<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + measure(item), 0) / Math.max(1, items.length);
}

function memoised(test: (login: Login) => boolean): (login: Login) => boolean {
  const answers = new Map<Login, boolean>();
  return (login) => answers.get(login) ?? answers.set(login, test(login)).get(login)!;
}
