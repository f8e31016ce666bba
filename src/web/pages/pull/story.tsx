import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { Time } from "../../../history/time.js";
import type { Login, ReviewState } from "../../../history/types.js";
import { describeReplacement, describeVacancy } from "../../../policy/output/follow-up-wording.js";
import type { RedactedDecision } from "../../../policy/output/redact.js";
import { type DecisionMode, isReminder, type LoggedDecision, replacedIn } from "../../../policy/plan/decision-log.js";
import type { Goal } from "../../../policy/types.js";
import type { PullStory } from "../../../store/dashboard/story.js";
import type { Repository } from "../../../store/repositories.js";
import type { Site } from "../../auth/site.js";
import { Logins, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { dateAndTime } from "../../components/format.js";
import { htmlStyle } from "../candidates.js";
import { decisionPath } from "../page.js";

/** A decision as the viewer may see it. */
export interface ShownRound extends Pick<LoggedDecision, "id" | "mode" | "goal" | "madeAt"> {
  /** Such as "Round 2". */
  name: string;
  decision: RedactedDecision;
}

interface StoryProps {
  site: Site;
  repository: Repository;
  story: PullStory;
  rounds: ShownRound[];
  shown?: ShownRound;
}

interface Entry {
  at: Time;
  text: Child;
}

export const PICK_LABELS: Record<DecisionMode, string> = {
  request: "Requested",
  suggest: "Suggested",
  shadow: "Shadow pick",
  answer: "",
};

const CAUSES: Record<Goal["kind"], string> = {
  fill: "automatically",
  command: "on a command",
  replace: "to replace a reviewer",
  refill: "to fill a place that came open",
  remind: "after a silence",
  escalate: "after a second silence",
};

const VERDICTS: Record<ReviewState, string> = {
  approved: "approved",
  changes_requested: "requested changes",
  commented: "reviewed with comments",
  dismissed: "gave a review that was dismissed",
};

/** What people and the bot did, in one order. */
export function Story(props: StoryProps): Markup {
  const { story, rounds } = props;
  const { author, createdAt, closedAt, merged, reviews } = story;
  // A reply in a thread is a review too, and would fill the list.
  const verdicts = reviews.filter(
    ({ by, state }, position) => state !== "commented" || reviews.findIndex((review) => review.by === by) === position,
  );
  const entries: Entry[] = [
    { at: createdAt, text: author ? [<b>{author}</b>, " opened it."] : "Opened." },
    ...requestEntries(props),
    ...rounds.map((round) => ({ at: round.madeAt, text: <RoundSummary {...props} round={round} /> })),
    ...verdicts.map(({ by, at, state }) => ({ at, text: [<b>{by}</b>, ` ${state ? VERDICTS[state] : "reviewed"}.`] })),
    ...(closedAt === null ? [] : [{ at: closedAt, text: merged ? "Merged." : "Closed." }]),
  ];
  return (
    <Section title="What happened">
      <ol class="story">
        {entries
          .sort((first, second) => first.at - second.at)
          .map(({ at, text }) => (
            <li>
              <span class="muted small">{dateAndTime(at)}</span>
              <div>{text}</div>
            </li>
          ))}
      </ol>
    </Section>
  );
}

/** The requests and removals that no round accounts for. */
function requestEntries({ story, rounds }: StoryProps): Entry[] {
  const acted = rounds.filter(({ mode }) => mode === "request").map(({ decision }) => decision);
  const picked = new Set<Login>(acted.flatMap(({ picks }) => picks.map(({ login }) => login)));
  const replaced = new Set<Login>(acted.flatMap(replacedIn));
  return story.requests.flatMap(({ reviewer, by, automatic, at, removedAt }) => {
    const entries: Entry[] = [];
    const asker = automatic ? " by an app" : by ? ` by ${by}` : "";
    if (!automatic || !picked.has(reviewer)) entries.push({ at, text: [<b>{reviewer}</b>, ` was requested${asker}.`] });
    if (removedAt !== null && !replaced.delete(reviewer)) {
      entries.push({ at: removedAt, text: ["The request to ", <b>{reviewer}</b>, " was removed."] });
    }
    return entries;
  });
}

function RoundSummary({ site, repository, round, shown }: StoryProps & { round: ShownRound }): Markup {
  const { id, name, goal, decision } = round;
  const { replacements = [], vacancies = [] } = decision;
  const style = htmlStyle(repository);
  const sentences = [
    ...replacements.map((replacement) => describeReplacement(replacement, style)),
    ...new Set(vacancies.map((vacancy) => describeVacancy(vacancy, style))),
  ];
  const heading = round === shown ? <b aria-current="true">{name}</b> : <a href={decisionPath(site, id)}>{name}</a>;
  return (
    <>
      {isReminder(goal) ? <b>{name}</b> : heading}
      {replacements.length > 0 && round.mode === "request" ? ":" : [`, ${CAUSES[goal.kind]}: `, effectOf(round)]}{" "}
      {raw(sentences.join(" "))}
    </>
  );
}

function effectOf({ mode, goal, decision }: ShownRound): Child {
  if (mode === "answer") return "showed the ranking, and asked nobody.";
  if (goal.kind === "remind") return ["reminded ", <Logins logins={goal.people} />, "."];
  if (goal.kind === "escalate") return ["told the author that ", <Logins logins={goal.people} />, " had not answered."];
  const picked = [...decision.picks.map(({ login }) => login), ...decision.teamPicks.map((slug) => `the team ${slug}`)];
  const who = picked.length > 0 ? <Logins logins={picked} /> : "nobody";
  if (mode !== "shadow") return [mode === "request" ? "requested " : "suggested ", who, "."];
  const unconstrained = decision.unconstrainedPicks?.map(({ login }) => login) ?? [];
  const differs = unconstrained.length > 0 && unconstrained.join() !== picked.join();
  return [
    ["would have requested ", who, ". This was shadow mode, so nobody was told."],
    differs && [" With every place open it would have chosen ", <Logins logins={unconstrained} />, "."],
  ];
}
