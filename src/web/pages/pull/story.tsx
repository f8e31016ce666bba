// The "What happened" list on a pull request's page.
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { isApp } from "../../../history/people.js";
import type { Time } from "../../../history/time.js";
import type { Login, ReviewVerdict } from "../../../history/types.js";
import { describeReplacement, describeUnmet } from "../../../policy/output/follow-up-wording.js";
import type { RedactedDecision } from "../../../policy/output/redact.js";
import {
  type DecisionMode,
  type LoggedDecision,
  ranksPeople,
  replacedIn,
} from "../../../policy/review-state/decision-log.js";
import type { Goal } from "../../../policy/types.js";
import type { PullStory } from "../../../store/dashboard/story.js";
import type { StoredKind } from "../../../store/history/timeline.js";
import type { Repository } from "../../../store/repositories.js";
import type { Site } from "../../auth/site.js";
import { Logins, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { dateAndTime } from "../../components/format.js";
import { htmlStyle } from "../candidates.js";
import { decisionPath } from "../page.js";

/** A decision as the viewer may see it. */
export interface ShownDecision extends Pick<LoggedDecision, "id" | "mode" | "goal" | "madeAt"> {
  /** Its name on the page, such as "Decision 2" or "A reminder". */
  name: string;
  decision: RedactedDecision;
}

interface StoryProps {
  site: Site;
  repository: Repository;
  story: PullStory;
  decisions: ShownDecision[];
  shown?: ShownDecision;
}

interface StoryEntry {
  at: Time;
  text: Child;
  /** Consecutive entries with the same key become one line, which ends in words such as "(3 times)". */
  repeatKey?: string;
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
  refill: "because another reviewer was needed",
  "request-again": "because it was their turn again",
  blocked: "about a change request that still blocks the merge",
  "nobody-left": "because nobody was left to ask",
  remind: "because the review was overdue",
  escalate: "because the reminder got no answer",
};

const VERDICTS: Record<ReviewVerdict, string> = {
  approved: "approved",
  changes_requested: "requested changes",
  commented: "reviewed with comments",
  dismissed: "gave a review that was dismissed",
};

const DISMISSED: Partial<Record<ReviewVerdict, string>> = {
  approved: "approval",
  changes_requested: "change request",
};

/** Each event has two wordings: one to follow the name of whoever did it, and one for when that person is unknown. */
const EVENT_WORDS: Record<Exclude<StoredKind, "dismissed"> | "opened" | "merged", [named: string, unnamed: string]> = {
  opened: ["opened it", "Opened"],
  ready: ["marked it ready for review", "Marked ready for review"],
  drafted: ["converted it to a draft", "Converted to a draft"],
  retargeted: ["changed its base branch", "Its base branch was changed"],
  closed: ["closed it", "Closed"],
  reopened: ["reopened it", "Reopened"],
  merged: ["merged it", "Merged"],
};

/** Draws what people and the bot did, oldest first. */
export function Story(props: StoryProps): Markup {
  const { story, decisions } = props;
  const { author, createdAt, closedAt, merged, mergedBy, timeline } = story;
  // The final closing is taken from the pull request itself, because earlier releases stored no timeline.
  const closing = closedAt === null || merged ? undefined : timeline.findLast(({ kind }) => kind === "closed");
  // Entries with the same time stay in this order, which puts causes before their effects.
  const entries: StoryEntry[] = [
    eventEntry("opened", author, createdAt),
    ...timeline.flatMap((event) =>
      event.kind === "dismissed" || event === closing ? [] : eventEntry(event.kind, event.by, event.at),
    ),
    ...requestEntries(props),
    ...decisions.map((logged) => ({ at: logged.madeAt, text: <DecisionLine {...props} logged={logged} /> })),
    ...reviewEntries(story),
    ...(closedAt === null ? [] : [eventEntry(merged ? "merged" : "closed", merged ? mergedBy : closing?.by, closedAt)]),
  ];
  return (
    <Section title="What happened">
      <ol class="story">
        {withoutRepeats(entries.sort((first, second) => first.at - second.at)).map(({ at, text, times }) => (
          <li>
            <span class="muted small">{dateAndTime(at)}</span>
            <div>
              {text}
              {times > 1 && ` (${times} times)`}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}

function eventEntry(kind: keyof typeof EVENT_WORDS, by: Login | null | undefined, at: Time): StoryEntry {
  const [named, unnamed] = EVENT_WORDS[kind];
  return { at, text: by ? [<b>{by}</b>, ` ${named}.`] : `${unnamed}.` };
}

/** Returns an entry for each review, followed by one for each dismissal. */
function reviewEntries({ reviews, timeline }: PullStory): StoryEntry[] {
  const given = reviews.map(({ by, at, state }) => ({
    at,
    text: [<b>{by}</b>, ` ${state ? VERDICTS[state] : "reviewed"}.`],
    // Each reply in a thread is a review too, and a run of them would fill the list.
    repeatKey: state === "commented" ? by : undefined,
  }));
  const byId = new Map(reviews.map((review) => [review.id, review]));
  const dismissals = timeline.flatMap(({ by, at, reviewId }) => {
    const review = byId.get(reviewId ?? "");
    if (!review) return [];
    const what = [<b>{review.by}</b>, `'s ${(review.state && DISMISSED[review.state]) ?? "review"}`];
    return { at, text: by ? [<b>{by}</b>, " dismissed ", what, "."] : [what, " was dismissed."] };
  });
  return [...given, ...dismissals];
}

function withoutRepeats(entries: StoryEntry[]): (StoryEntry & { times: number })[] {
  const told: (StoryEntry & { times: number })[] = [];
  for (const entry of entries) {
    const last = told.at(-1);
    if (entry.repeatKey !== undefined && last?.repeatKey === entry.repeatKey) last.times++;
    else told.push({ ...entry, times: 1 });
  }
  return told;
}

/** Returns entries for the requests and removals that no decision's own entry already describes. */
function requestEntries({ story, decisions }: StoryProps): StoryEntry[] {
  const acted = decisions.filter(({ mode }) => mode === "request").map(({ decision }) => decision);
  const picked = new Set<Login>(acted.flatMap(({ picks }) => picks.map(({ login }) => login)));
  for (const { goal } of decisions)
    if (goal.kind === "request-again") for (const login of goal.people) picked.add(login);
  const replaced = new Set<Login>(acted.flatMap(replacedIn));
  return story.requests.flatMap(({ reviewer, by, automatic, at, removedAt, removedBy }) => {
    const entries: StoryEntry[] = [];
    const asker = automatic ? " by an app" : by ? ` by ${by}` : "";
    if (!automatic || !picked.has(reviewer)) entries.push({ at, text: [<b>{reviewer}</b>, ` was requested${asker}.`] });
    // A decision's entry already covers a removal by the bot, and one by the reviewer, which it calls declining.
    const isByColleague = removedBy !== null && removedBy !== reviewer && !isApp(removedBy);
    if (removedAt !== null && (isByColleague || !replaced.delete(reviewer))) {
      entries.push({ at: removedAt, text: describeRemoval(reviewer, removedBy) });
    }
    return entries;
  });
}

function describeRemoval(reviewer: Login, by: Login | null): Child {
  if (by === reviewer) return [<b>{by}</b>, " removed their own request."];
  const name = <b>{reviewer}</b>;
  return by ? [<b>{by}</b>, " removed the request to ", name, "."] : ["The request to ", name, " was removed."];
}

function DecisionLine({ site, repository, story, logged, shown }: StoryProps & { logged: ShownDecision }): Markup {
  const { id, name, goal, decision } = logged;
  const { replacements = [], vacancies = [] } = decision;
  const style = htmlStyle(repository);
  const sentences = [
    ...replacements.map((replacement) => describeReplacement(replacement, style)),
    ...new Set(vacancies.map((vacancy) => describeUnmet(vacancy, style))),
  ];
  // "bob declined" already says whose command it was.
  const isDecline = goal.kind === "replace" && goal.reason === "declined";
  const commandAuthor = isDecline ? undefined : story.commandAuthors[id];
  const heading = logged === shown ? <b aria-current="true">{name}</b> : <a href={decisionPath(site, id)}>{name}</a>;
  return (
    <>
      {ranksPeople(goal) ? heading : <b>{name}</b>}
      {commandAuthor && [" (asked for by ", <b>{commandAuthor}</b>, ")"]}
      {replacements.length > 0 && logged.mode === "request" ? ":" : [`, ${CAUSES[goal.kind]}: `, effectOf(logged)]}{" "}
      {raw(sentences.join(" "))}
    </>
  );
}

function effectOf({ mode, goal, decision }: ShownDecision): Child {
  if (mode === "answer") return "showed the ranking, and asked nobody.";
  if (goal.kind === "request-again") return ["requested ", <Logins logins={goal.people} />, " again."];
  if (goal.kind === "blocked" || goal.kind === "nobody-left") return "told the author.";
  if (goal.kind === "remind") return ["reminded ", <Logins logins={goal.people} />, "."];
  if (goal.kind === "escalate") return ["told the author that ", <Logins logins={goal.people} />, " had not answered."];
  const picked = [...decision.picks.map(({ login }) => login), ...decision.teamPicks.map((slug) => `the team ${slug}`)];
  const who = picked.length > 0 ? <Logins logins={picked} /> : "nobody";
  if (mode !== "shadow") return [mode === "request" ? "requested " : "suggested ", who, "."];
  const unconstrained = decision.unconstrainedPicks?.map(({ login }) => login) ?? [];
  const differs = unconstrained.length > 0 && unconstrained.join() !== picked.join();
  return [
    ["would have requested ", who, ". This was shadow mode, so nobody was told."],
    differs && [" If nobody had been requested yet, it would have chosen ", <Logins logins={unconstrained} />, "."],
  ];
}
