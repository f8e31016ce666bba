import { DAY, type Time } from "../../history/time.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Candidate, Query, Ranker } from "../../ranking/ranker.js";
import { candidateRows } from "../../ranking/team/candidates.js";
import type { TeamModel } from "../../ranking/team/model.js";
import { rankRows } from "../../ranking/team/team-features-ranker.js";
import type { Lesson } from "./lessons.js";
import { MAX_LESSONS, trainOnLessons, worthStudying } from "./train.js";

/** The paper retrains once a release, about every three months. */
const RETRAIN_AFTER = 90 * DAY;
const RETRY_AFTER = 7 * DAY;

/** The `team-features` ranker for a replay: it trains on the queries that it has seen, as the index reveals outcomes. */
export function selfTrainingTeamFeatures(index: HistoryIndex): Ranker {
  const lessons: Lesson[] = [];
  let model: TeamModel | undefined;
  let nextTraining: Time = -Infinity;

  const observe = (query: Query): Lesson => {
    const lesson = { number: query.pull.number, createdAt: query.pull.createdAt, ...candidateRows(index, query) };
    if (lessons.push(lesson) > MAX_LESSONS) lessons.shift();
    return lesson;
  };

  return {
    rehearse: observe,
    rank(query: Query): Candidate[] {
      if (query.at >= nextTraining) {
        model = trainOnLessons(worthStudying(lessons, query.at), (number) => index.get(number), query.at) ?? model;
        nextTraining = query.at + (model ? RETRAIN_AFTER : RETRY_AFTER);
      }
      return rankRows(observe(query), model);
    },
  };
}
