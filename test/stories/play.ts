// Plays a story step by step: people act, the bot runs, and the checks judge.

import type { StandIn } from "../../stand-in/index.js";
import { Judge, type WaitingRow } from "./checks.js";
import type { ActName, Step, Story } from "./generate.js";
import { Stage } from "./stage.js";

/** One form of the bot. Each method resolves once the bot has nothing more to do. */
export interface Driver {
  /** The login under which the bot requests and comments. */
  login: string;
  /** Lets people act, and delivers or loses the events as the step says. While the bot is down, it must do nothing. */
  deliver(step: Step, act: () => void): Promise<void>;
  /** The periodic look at everything, which also makes up for lost deliveries. */
  sweep(): Promise<void>;
  /** The waiting list, if this form has one. */
  waiting?(): Promise<WaitingRow[]>;
}

/** Where stories are played. `owner` names an organisation that does not exist yet, and `clock` dates the stand-in. */
export interface Theatre {
  github: StandIn;
  clock: { now: number };
  owner: string;
  /** Installs the bot, once the organisation exists. */
  install(stage: Stage): Promise<Driver>;
}

/** No delivery tells of these, or the bot leaves them to its sweep. */
const NEED_A_SWEEP: ActName[] = ["wait", "flipBusy", "leave", "goAway", "comeBack", "changeConfig"];

/**
 * Throws at the first broken promise, with the story up to there. Returns what the bot did in each step, and how often
 * the story met each situation that the checks are about.
 */
export async function play(story: Story, { github, clock, owner, install }: Theatre) {
  const stage = new Stage(story, github, clock, owner);
  const driver = await install(stage);
  clock.now += 1_000;
  const judge = new Judge(stage, driver.login);
  const deeds: string[][] = [];
  let wasDown = false;
  try {
    for (const step of story.steps) {
      await driver.deliver(step, () => {
        for (const act of step.acts) stage.perform(act);
      });
      const needsSweep =
        wasDown ||
        step.delivery === "lost" ||
        step.acts.some(({ name, after }) => NEED_A_SWEEP.includes(name) || after > 1_000);
      wasDown = step.delivery === "down";
      if (wasDown) {
        stage.tell("  (the bot is down)");
        continue;
      }
      if (needsSweep) await driver.sweep();
      deeds.push(judge.checkDeeds());
      judge.checkNothingIsStranded();
      if (driver.waiting) judge.checkWaitingList(await driver.waiting());
      await judge.checkNothingChanges(() => driver.sweep());
    }
  } catch (error) {
    const { seed, steps: _, ...setting } = story;
    error.message = `Story ${seed}: ${error.message}\n${JSON.stringify(setting)}\n${stage.told.join("\n")}`;
    throw error;
  }
  return { deeds, seen: judge.seen, told: stage.told };
}

/** The same story, with every delivery made that was lost, and with no failing writes. */
export function withoutMishaps(story: Story): Story {
  const steps = story.steps.map(
    ({ acts, delivery }): Step => ({ acts, delivery: delivery === "down" ? "down" : "made" }),
  );
  return { ...story, steps };
}
