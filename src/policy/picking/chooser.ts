// Who fills a place, and why. `picking.ts` says which places there are, and `merit.ts` how good each person is for one.
import { isPerson, nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import { type Group, isTeamName, NameResolver } from "../name-resolver.js";
import type { Factor, PickReason } from "../output/pick-reason.js";
import type { PickBasis } from "../types.js";
import { areaOf, FileKnowledge } from "./file-knowledge.js";
import { chooseLearner, isLearning, type Learner } from "./learners.js";
import { loadOf, type Merits, meanOf, preferring, type Setting, weigh } from "./merit.js";
import { Participants } from "./participants.js";

export interface ChooserInput extends Pick<Setting, "query" | "config" | "situation" | "candidatePool"> {
  index: HistoryIndex;
}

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
    const versed = preferring(left, (login) => !isLearning(this.setting, login));
    const merits = weigh(this.setting, versed, team, reviewing);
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
    return [...new Set([...byMerit(weigh(this.setting, choices, this.teamIn(choices), new Set())), ...choices])];
  }

  /** Someone to add beside `reviewing` so that they learn, if the config asks for one here. */
  learner(choices: readonly Login[], reviewing: Group): Learner | undefined {
    const teamLoad = (): number =>
      meanOf([...this.teamIn(choices).keys()], (login) => loadOf(this.setting, login).fadedRequests);
    const learner = chooseLearner(this.setting, choices, reviewing, teamLoad);
    // They may have been passed over for a place a moment ago.
    if (learner) this.reasons.delete(learner.login);
    return learner;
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
        requests: loadOf(this.setting, login).recentRequests,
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
      this.meanRequests = meanOf([...team.keys()], (login) => loadOf(this.setting, login).recentRequests);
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
