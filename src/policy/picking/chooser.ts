// Chooses one reviewer at a time, and remembers why. `picking.ts` says what needs a reviewer, `shortlist.ts` who is
// weighed for it, and `merit.ts` how good a choice each of them is.
import { isPerson, nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import { isTeamName, type LoginSet, NameResolver } from "../name-resolver.js";
import { applyingRules } from "../rules.js";
import type { Factor, PickBasis, PickReason } from "../types.js";
import { areaOf, ChangedFiles } from "./changed-files.js";
import { chooseLearner, type Learner } from "./learners.js";
import { loadForShare, loadOf, type Merit, regularityOf, type Setting, weigh, weightedMean } from "./merit.js";
import { Participants } from "./participants.js";
import { shortlist, soonestAtWork, strangerTest } from "./shortlist.js";

export interface ChooserInput extends Pick<Setting, "query" | "config" | "situation" | "candidatePool"> {
  index: HistoryIndex;
}

/** What decided for or against someone. A pick's `rival` is the best-ranked person who was passed over for them. */
interface Verdict {
  picked: boolean;
  factor: Factor;
  rival?: Login;
}

/** One decision's choices. */
export class Chooser {
  private readonly setting: Setting;
  private readonly verdicts = new Map<Login, Verdict>();
  private readonly covered = new Map<Login, string>();
  private meanRequests?: number;
  private strangerTest?: (login: Login) => boolean;

  constructor(input: ChooserInput) {
    const { index, query, config, situation } = input;
    const resolver = new NameResolver(config, situation.directory);
    // A rule lists its reviewers only where it applies, or spreading the load would send them unrelated pull requests.
    const applying = applyingRules(config, situation.pull, resolver, situation.reviewers.prompter);
    // A GitHub team in a rule may be the whole organisation, so its members are not listed.
    const inRules = applying.flatMap(({ rule }) => rule.reviewers).filter((name) => !isTeamName(name));
    this.setting = {
      ...input,
      resolver,
      participants: new Participants(index, query, config),
      changedFiles: new ChangedFiles(index, query, config, situation.pull),
      listed: resolver.expand([...config.pool, ...config.fallback, ...inRules]),
    };
  }

  /**
   * Returns the best of `choices`, which are best ranked first, to add to `reviewing`. It returns somebody unless all of
   * them are reviewing already. Call it once for each reviewer who is added.
   */
  best(choices: readonly Login[], reviewing: LoginSet): Login | undefined {
    const left = choices.filter((login) => !reviewing.has(nameKey(login)));
    if (left.length === 0) return undefined;
    const { people, leftOut } = shortlist(this.setting, left);
    const merits = weigh(this.setting, people, reviewing);
    const [winner] = byMerit(merits) as [Login];
    const factorAgainst = (login: Login): Factor => {
      const factor = leftOut.get(login) ?? largestLead(merits.get(winner)!, merits.get(login)!);
      // A winner who is no less loaded led on load only by being more of a regular reviewer.
      const isLessLoaded = loadForShare(this.setting, winner) < loadForShare(this.setting, login);
      return factor === "load" && !isLessLoaded ? "activity" : factor;
    };
    const above = left.slice(0, left.indexOf(winner));
    for (const login of above) this.verdicts.set(login, { picked: false, factor: factorAgainst(login) });
    // A co-author is out of the running, and so is nobody's rival.
    const rival = above.find((login) => leftOut.get(login) !== "authorship");
    const factor = rival === undefined ? "rank" : factorAgainst(rival);
    this.verdicts.set(winner, { picked: true, factor, rival });
    if (reviewing.size > 0 && factor === "knowledge") this.noteCover(winner, reviewing);
    return winner;
  }

  /** Narrows `choices` to those who did not write the change and, if it is urgent, to those who are at work soonest. */
  firstInLine(choices: readonly Login[]): Login[] {
    const independent = choices.filter((login) => !this.setting.candidatePool.isCoAuthor(login));
    const people = independent.length > 0 ? independent : choices;
    return [...(soonestAtWork(this.setting, people) ?? people)];
  }

  /** Whether someone neither knows the files nor reviews here regularly. */
  isStranger(login: Login): boolean {
    this.strangerTest ??= strangerTest(this.setting);
    return this.strangerTest(login);
  }

  /** Returns why someone was picked, where no rule or team called for them. */
  basisFor(login: Login): PickBasis {
    const path = this.covered.get(login);
    return path === undefined ? { kind: "rank" } : { kind: "coverage", path };
  }

  /** Returns why someone was picked, or was passed over for someone ranked lower. Call it once all picks are made. */
  reasonFor(login: Login): PickReason | undefined {
    const verdict = this.verdicts.get(login);
    if (this.setting.candidatePool.isCoAuthor(login)) return { picked: verdict?.picked ?? false, factor: "authorship" };
    if (!verdict) return undefined;
    const { changedFiles, resolver } = this.setting;
    const { paths } = changedFiles;
    const known = paths.filter((path) => changedFiles.knowersOf(path).has(login)).length;
    const { share } = resolver.settingsOf(login);
    const factor = verdict.factor === "load" && !this.monthShowsLoad(login, verdict) ? "turn" : verdict.factor;
    const load = {
      requests: loadOf(this.setting, login).recentRequests,
      teamMean: this.regularsMean(),
      ...(share !== undefined && { share }),
    };
    return {
      picked: verdict.picked,
      factor,
      ...(!changedFiles.isSample && { files: { known, outOf: paths.length } }),
      ...(factor !== "turn" && { load }),
    };
  }

  /** Returns `choices` with the best first, for a task that is no review, such as being an assignee. */
  inOrder(choices: readonly Login[]): Login[] {
    const { people } = shortlist(this.setting, choices);
    return [...new Set([...byMerit(weigh(this.setting, people, new Set())), ...choices])];
  }

  /** Returns someone to add beside `reviewing` so that they learn, if the config asks for one here. */
  learner(choices: readonly Login[], reviewing: LoginSet): Learner | undefined {
    const learner = chooseLearner(this.setting, choices, reviewing);
    // They may have been passed over a moment ago.
    if (learner) this.verdicts.delete(learner.login);
    return learner;
  }

  /**
   * Whether the month's requests, which a reason quotes, bear out that load decided. They may not: the formula counts
   * yesterday's request for more than last week's, and another pick may have won on knowledge despite more requests.
   */
  private monthShowsLoad(login: Login, { picked, rival }: Verdict): boolean {
    const requestsOf = (person: Login): number =>
      loadOf(this.setting, person).recentRequests / (this.setting.resolver.settingsOf(person).share ?? 1);
    if (picked) return requestsOf(login) < requestsOf(rival!);
    return [...this.verdicts].every(([other, verdict]) => !verdict.picked || requestsOf(other) < requestsOf(login));
  }

  /** It includes the author and those who cannot be asked just now, so that every page gives one figure. */
  private regularsMean(): number {
    if (this.meanRequests === undefined) {
      const { candidatePool, resolver, situation } = this.setting;
      const { author } = situation.pull;
      const others = Array.from(candidatePool.everyone(), (key) => candidatePool.candidate(key).login).filter(
        (login) => !candidatePool.eligibility.standingExclusionOf(login),
      );
      const isReviewer =
        isPerson(author) && candidatePool.inPool(author) && (resolver.accessOf(author) ?? "read") !== "read";
      const regulars = regularityOf(this.setting, isReviewer ? [...others, author] : others);
      this.meanRequests = weightedMean(regulars, (login) => loadOf(this.setting, login).recentRequests);
    }
    return this.meanRequests;
  }

  private noteCover(login: Login, reviewing: LoginSet): void {
    const isReviewing = (other: Login): boolean => reviewing.has(nameKey(other));
    const files = this.setting.changedFiles.knownTo((other) => other === login || isReviewing(other));
    const file = files.find(({ knowers }) => ![...knowers.keys()].some(isReviewing));
    if (file) this.covered.set(login, areaOf(file));
  }
}

/** Ties keep their order, which is by rank. */
function byMerit(merits: ReadonlyMap<Login, Merit>): Login[] {
  return Array.from(merits, ([login, parts]) => ({
    login,
    total: Object.values(parts).reduce((sum, part) => sum + part),
  }))
    .sort((first, second) => second.total - first.total)
    .map(({ login }) => login);
}

function largestLead(winner: Merit, other: Merit): keyof Merit {
  const lead = (part: keyof Merit): number => winner[part] - other[part];
  return (Object.keys(winner) as (keyof Merit)[]).reduce((best, part) => (lead(part) > lead(best) ? part : best));
}
