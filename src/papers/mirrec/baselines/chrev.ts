import { DAY } from "../../../history/time.js";
import type { Login, PullRequest } from "../../../history/types.js";
import { credit } from "./baseline.js";

/** The day of each inline comment, by commenter. */
type CommentDays = Map<Login, number[]>;

/**
 * cHRev (Zanjani, Kagdi and Bird, 2016). For each file: a person's share of the review comments, plus their share of
 * the days with any, plus how close their last one is to the file's last.
 */
export function chrev(pull: PullRequest, past: readonly PullRequest[]): Map<Login, number> {
  const byFile = new Map(pull.files.map((path): [string, CommentDays] => [path, new Map()]));
  for (const { author, files, laterFiles, reviewComments } of past) {
    if (reviewComments.length === 0) continue;
    for (const path of [...files, ...laterFiles]) {
      const people = byFile.get(path);
      if (!people) continue;
      for (const { by, at } of reviewComments) {
        if (by === author) continue;
        if (!people.has(by)) people.set(by, []);
        people.get(by)!.push(Math.floor(at / DAY));
      }
    }
  }

  const scores = new Map<Login, number>();
  for (const people of byFile.values()) {
    const file = summarise([...people.values()].flat());
    for (const [login, days] of people) {
      const person = summarise(days);
      const recency = 1 / Math.max(1, file.lastDay - person.lastDay);
      credit(scores, login, person.comments / file.comments + person.days / file.days + recency);
    }
  }
  return scores;
}

function summarise(days: readonly number[]): { comments: number; days: number; lastDay: number } {
  const lastDay = days.reduce((latest, day) => Math.max(latest, day), -Infinity);
  return { comments: days.length, days: new Set(days).size, lastDay };
}
