import { isPerson } from "../../history/people.js";
import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import { isWholeRound } from "../reviewer-set.js";
import type { ReviewerState, Situation } from "../types.js";
import { type LoggedDecision, type Round, replacedIn } from "./decision-log.js";

/** Apps that open pull requests at a person's prompt. Others, such as Dependabot, request people whom they only list. */
const CODING_AGENT =
  /^(copilot-swe-agent|claude|anthropic-code-agent|openai-code-agent|chatgpt-codex-connector|devin-ai-integration|cursor|google-labs-jules)\[bot\]$/i;

/** Who is involved in a pull request now, and what the bot's completed decisions add to that for the next `round`. */
export function reviewerState(
  pull: PullSnapshot,
  decisions: readonly LoggedDecision[] = [],
  round?: Pick<Round, "mode" | "goal">,
): ReviewerState {
  const inMode = (mode: Round["mode"]): LoggedDecision["decision"][] =>
    decisions.filter((earlier) => earlier.mode === mode).map(({ decision }) => decision);
  // Nobody acts on a suggestion but people, so it has to hold its place by itself.
  const suggested = round?.mode === "suggest" ? inMode("suggest") : [];
  const teamsEverAsked = [...pull.removedTeams, ...pull.teamRequests.map(({ slug }) => slug)];
  return {
    requested: [...pull.requested, ...suggested.flatMap(({ picks }) => picks.map(({ login }) => login))],
    requestedTeams: [...pull.requestedTeams, ...suggested.flatMap(({ teamPicks }) => teamPicks)],
    codeOwnerTeams: pull.codeOwnerRequests.teams,
    removed: removedFrom(pull),
    removedTeams: teamsEverAsked.filter((slug) => !pull.requestedTeams.includes(slug)),
    replaced: inMode("request").flatMap(replacedIn),
    withdrawn: withdrawnFrom(pull, decisions),
    refused: inMode("request").flatMap(({ candidates }) =>
      candidates.flatMap(({ login, exclusion }) => (exclusion === "refused" ? [login] : [])),
    ),
    earlierPicks: inMode("request").flatMap(({ picks }) => picks),
    assignees: pull.assignees,
    prompter: prompterOf(pull),
    stackedOn: pull.stackedOn,
  };
}

/** A request can also end without a trace, as when its review is deleted. Asking again would ping that person twice. */
function removedFrom({ removed, requests, requested, reviews }: PullSnapshot): Login[] {
  const present = new Set([...requested, ...reviews.map(({ by }) => by)]);
  return [...new Set([...removed, ...requests.map(({ reviewer }) => reviewer).filter((login) => !present.has(login))])];
}

function withdrawnFrom({ removed, requests }: PullSnapshot, decisions: readonly LoggedDecision[]): Login[] {
  const firstRoundAt = decisions.find(({ mode, goal }) => mode !== "answer" && isWholeRound(goal))?.madeAt ?? Infinity;
  return removed.filter((login) =>
    requests.every(
      ({ reviewer, automatic, removedAt = Infinity }) => reviewer !== login || (!automatic && removedAt < firstRoundAt),
    ),
  );
}

/** For finding who knows the author's work: that is the prompter's, and not their agent's. */
export function withPrompterAsAuthor({ pull, reviewers }: Pick<Situation, "pull" | "reviewers">): PullRequest {
  return reviewers.prompter ? { ...pull, author: reviewers.prompter } : pull;
}

/** A coding agent assigns whoever prompted it, and requests them when it is done. */
export function prompterOf({ author, requests, assignees }: PullSnapshot): Login | undefined {
  if (!CODING_AGENT.test(author)) return undefined;
  const isAsked = (login: Login): boolean => requests.some(({ reviewer }) => reviewer === login);
  return (
    requests.find(({ by }) => by === author)?.reviewer ?? assignees.find((login) => isPerson(login) && !isAsked(login))
  );
}

/** The pull request once the bot's own requests have made `standing` the whole list, which spares reading it again. */
export function withRequests(
  pull: PullSnapshot,
  standing: { people: readonly Login[]; teams: readonly string[] },
  at: Time,
): PullSnapshot {
  const event = { by: "reviewgraph[bot]", at, automatic: true };
  const added = standing.people.filter((login) => !pull.requested.includes(login));
  const gone = pull.requested.filter((login) => !standing.people.includes(login));
  const addedTeams = standing.teams.filter((slug) => !pull.requestedTeams.includes(slug));
  return {
    ...pull,
    requested: [...standing.people],
    requestedTeams: [...standing.teams],
    removed: [...pull.removed, ...gone],
    requests: [...pull.requests, ...added.map((reviewer) => ({ ...event, reviewer }))],
    teamRequests: [...pull.teamRequests, ...addedTeams.map((slug) => ({ ...event, slug }))],
  };
}
