// This folder tells seeded random stories of pull requests, and checks the bot's promises after each step.
//
// `generate.ts` turns a seed into a story, `stage.ts` acts it out on the stand-in, `checks.ts` judges what the stand-in
// saw, and `play.ts` joins them to a driver, which runs the bot in one of its forms. Only the drivers call the product.
// STORIES=5000 tells more stories, and STORY=17 tells only the one with that seed.

import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { seededRandom } from "../../stand-in/state/chance.js";

export const WRITERS = ["ana", "bob", "cy", "dee", "fay", "gus", "hal"];
/** `auth` owns the folder auth/, a rule names `security`, and a ruleset can require `data` for db/. */
export const GROUPS = { auth: ["cy", "gus", "hal"], data: ["dee", "fay"], security: ["fay", "hal"] };
/** They have reviewed more than anyone: an outsider, a reader, someone excluded and a listed bot. */
export const NEVER_ASKED = ["eli", "rita", "max", "dep-updater"];

/** How often each act comes. `stage.ts` says what they do. */
const ACTS = {
  ...{ open: 4, openMany: 0.5, flipDraft: 2, flipHold: 1, flipClosed: 1, flipQueued: 1, merge: 1, flipRuleLabel: 2 },
  ...{ push: 9, pushOldCommit: 2, pushOwnedFiles: 2, rebase: 1, updateBranch: 2 },
  ...{ approve: 9, requestChanges: 6, commentInReview: 3, remark: 2, comment: 2, dismiss: 4 },
  ...{ request: 3, requestAgain: 2, requestTeam: 1, removeRequest: 2, stepDown: 2 },
  ...{ decline: 3, reroll: 1, askForMore: 1, botRequests: 1, botLabels: 1, botPushes: 1 },
  ...{ goAway: 5, comeBack: 1, leave: 1, flipBusy: 1, changeConfig: 2, wait: 16 },
};
export type ActName = keyof typeof ACTS;

/** Half the time, one of these comes next on the same pull request, since chance alone seldom makes a whole round. */
const SEQUELS: Partial<Record<ActName, ActName[]>> = {
  open: ["requestChanges", "approve", "pushOwnedFiles", "flipRuleLabel", "wait"],
  requestChanges: ["push", "push", "rebase", "pushOldCommit", "updateBranch", "goAway"],
  approve: ["push", "push", "dismiss", "pushOwnedFiles", "approve"],
  commentInReview: ["push", "decline"],
  push: ["wait", "wait", "wait", "push"],
  dismiss: ["wait"],
  wait: ["requestChanges", "approve", "goAway", "commentInReview"],
};

const WAITS = [20 * MINUTE, 2 * HOUR, 5 * HOUR, 5 * HOUR, 20 * HOUR, DAY, 3 * DAY, 3 * DAY, 8 * DAY, 70 * DAY];

export interface Act {
  name: ActName;
  /** Numbers in [0, 1) that choose the pull request, the person and any detail among those that fit at the time. */
  dice: { pull: number; who: number; detail: number };
  /** Milliseconds since the act before, or since the bot ran. GitHub cannot order what falls in one second. */
  after: number;
  /** For `changeConfig`. */
  settings?: Partial<Settings>;
}

export interface Step {
  acts: Act[];
  /** With `lost`, the bot learns of the acts from its next sweep. With `down`, it does not run at all. */
  delivery: "made" | "lost" | "down";
  /** GitHub carries out one of the bot's writes, or does not, and answers with an error. */
  failure?: "before" | "after";
}

export interface Settings {
  mode: "request" | "suggest" | "shadow";
  count: number;
  maxReviewers: number;
  requestAgainAfterHours: number | false;
  remindAfterWorkingDays?: number;
  replaceAfterWorkingDays?: number;
  limit?: number;
  ranker?: string;
  pool?: string[];
}

export interface Story {
  seed: number;
  isPrivate: boolean;
  settings: Settings;
  branch: { approvals: number; codeOwners: boolean; lastPush: boolean; dismissStale: boolean; dataApprovals: number };
  steps: Step[];
}

/** `without` names acts that a driver cannot take part in. */
export function storyFrom(seed: number, { length = 40, without = [] as ActName[] } = {}): Story {
  const random = seededRandom(seed);
  const oneOf = <Value>(...values: Value[]): Value => values[Math.floor(random() * values.length)]!;
  const chance = (rate: number): boolean => random() < rate;
  const settings = (): Settings => ({
    mode: chance(0.9) ? "request" : oneOf("suggest", "shadow"),
    count: oneOf(1, 2),
    maxReviewers: oneOf(3, 5, 5),
    requestAgainAfterHours: oneOf<number | false>(4, 4, 4, 4, 0.5, false),
    remindAfterWorkingDays: oneOf(undefined, 1),
    replaceAfterWorkingDays: oneOf(undefined, undefined, 2),
    limit: oneOf(undefined, undefined, undefined, 2),
  });
  // Each story leaves out some acts, so that the others meet more often.
  const weights = Object.entries(ACTS).filter(([name]) => !without.includes(name) && (name === "wait" || chance(0.75)));
  const names = weights.flatMap(([name, weight]) => Array<ActName>(2 * weight).fill(name as ActName));
  let previous: Act | undefined;
  const act = (): Act => {
    const sequels =
      previous && chance(0.5) ? (SEQUELS[previous.name] ?? []).filter((name) => !without.includes(name)) : [];
    const name = previous ? oneOf(...(sequels.length > 0 ? sequels : names)) : "open";
    const key = oneOf(...Object.keys(settings()));
    previous = {
      name,
      dice: { pull: sequels.length > 0 ? previous!.dice.pull : random(), who: random(), detail: random() },
      after: name === "wait" ? oneOf(...WAITS) : oneOf(0, 300, 1_000, MINUTE, 10 * MINUTE),
      ...(name === "changeConfig" && { settings: { [key]: settings()[key] } }),
    };
    return previous;
  };

  const steps: Step[] = [{ acts: [act()], delivery: "made" }];
  while (steps.length < length) {
    const isDown = chance(steps.at(-1)!.delivery === "down" ? 0.6 : 0.05);
    steps.push({
      acts: Array.from({ length: oneOf(1, 1, 1, 1, 2, 3) }, act),
      delivery: isDown ? "down" : chance(0.2) ? "lost" : "made",
      failure: chance(0.1) ? oneOf("before", "after") : undefined,
    });
  }
  const isProtected = chance(0.6);
  const branch = {
    approvals: isProtected ? oneOf(1, 1, 2) : 0,
    codeOwners: isProtected && chance(0.4),
    lastPush: isProtected && chance(0.4),
    dismissStale: isProtected && chance(0.4),
    dataApprovals: isProtected ? oneOf(0, 0, 1, 2) : 0,
  };
  return { seed, isPrivate: chance(0.7), settings: settings(), branch, steps };
}

/** Returns the seeds to tell: `usual` many, unless the environment says otherwise. */
export function seedsToTell(usual: number): number[] {
  const { STORY, STORIES = usual } = process.env;
  return STORY ? STORY.split(",").map(Number) : Array.from({ length: Number(STORIES) }, (_, position) => position + 1);
}
