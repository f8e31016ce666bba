// What the engine acts through when there is only a token: one pull request, its log, and the writes to it.

import { isDeepStrictEqual } from "node:util";
import { parseConfigFiles } from "../engine/config-in-force.js";
import type { DecisionLog, PullContext, PullEffects } from "../engine/pull-context.js";
import { restName } from "../github/client/client.js";
import { patiently } from "../github/client/token-client.js";
import type { CodeownersFile } from "../github/codeowners-file.js";
import { createComment, deleteOwnComment, updateComment } from "../github/comments.js";
import type { ConfigFiles } from "../github/config-files.js";
import { readPull } from "../github/pulls/read-pull.js";
import { type PullName, type Reviewers, reviewerEffects } from "../github/review-requests.js";
import { readThread, type ThreadComment } from "../github/thread.js";
import { cleanPull } from "../history/clean.js";
import { InputError } from "../history/input-error.js";
import { isBot, withNamedPeople } from "../history/people.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import { type Audience, repositoryAudience } from "../policy/audience.js";
import type { Codeowners } from "../policy/codeowners.js";
import { DEFAULT_CONFIG } from "../policy/config/schema.js";
import { namedPeople } from "../policy/config/team-names.js";
import { type DecisionRecord, type LoggedDecision, withPresentLogins } from "../policy/decision-log.js";
import type { FactsProvider } from "../policy/facts.js";
import { redact } from "../policy/redact.js";
import { commentBody, emptyDecision, type OwnComment, ownComments, roundsInTimeline } from "./comment-log.js";
import type { TokenFacts } from "./facts.js";
import { fullName, type Session } from "./session.js";

/** One write, made or only planned. */
export type Step =
  | ({ kind: "request" } & Reviewers)
  | { kind: "remove" | "assign"; people: readonly Login[] }
  | { kind: "comment"; text: string };

/** What one run has done to a pull request. It outlives each look at it, so that a retry finishes what was begun. */
export interface Run {
  isDry: boolean;
  /** How many more times the plan may be given up for a newer one. */
  replansLeft: number;
  steps: Step[];
  decisions: LoggedDecision[];
}

export interface TokenPullContext extends PullContext {
  thread: readonly ThreadComment[];
  codeowners?: Codeowners;
}

/** The reviewers changed while the history was being read, so the plan must be made again. */
export class PlanOutdated extends Error {}

export class NoSuchPull extends InputError {}

const PICKS = "picks";
const FOLLOW_UP = "follow-up:";

/** The pull request, cleaned, with the files that govern it. */
export async function readPullAsSeen(
  facts: TokenFacts,
  number: number,
): Promise<{ pull: PullSnapshot; configFiles: ConfigFiles; codeownersFile?: CodeownersFile }> {
  const { client, repository, reporter } = facts.session;
  const { seesTeams } = await facts.directory();
  const teams = repository.isOrganisation && seesTeams;
  const reading = await patiently(() => readPull(client, repository, number, { teams }), reporter.onLimit);
  if (!reading) throw new NoSuchPull(`${fullName(repository)} has no pull request #${number}.`);
  if (reading === "moved") throw new InputError(`${fullName(repository)} has just been moved. Run it again.`);
  const { config } = parseConfigFiles(reading.configFiles);
  const pull = cleanPull(withNamedPeople(reading.snapshot, config ? namedPeople(config) : []));
  if (!seesTeams) {
    // A requested team holds a place. GraphQL hides it from such a token, but REST names it.
    const read = (): Promise<Reviewers> => readRequested(facts.session, number);
    pull.requestedTeams = [...(await patiently(read, reporter.onLimit)).teams];
    pull.codeOwnerRequests.teams = pull.requestedTeams;
  }
  facts.update(pull);
  return { pull, configFiles: reading.configFiles, codeownersFile: reading.codeowners };
}

export async function readPullContext(facts: TokenFacts, number: number, run: Run): Promise<TokenPullContext> {
  const { session, clock } = facts;
  const { client, repository } = session;
  const address = { ...repository, number };
  // The thread is read last, since a run that overlaps this one comments last.
  const { pull, configFiles, codeownersFile } = await readPullAsSeen(facts, number);
  const [thread, codeowners] = await Promise.all([readThread(client, address), facts.codeowners(codeownersFile)]);
  const inForce = parseConfigFiles(configFiles);
  const provider = facts.provider(codeowners);
  const comments = ownComments(thread, session.viewer);
  const decisions = recall(pull, { ...session, thread, comments, run, isQuiet: inForce.config?.comment === false });
  const context: TokenPullContext = {
    ...inForce,
    ...{ client, repository, clock, pull, thread, codeowners },
    facts: provider,
    log: runLog(run, decisions, provider, async () => (await facts.directory()).ids),
    get effects() {
      return effects;
    },
  };
  const effects = tokenEffects({ session, context, address, run, comments });
  return context;
}

/** Every earlier decision, from the comments, this run and the timeline. It marks the bot's requests in `pull` as such. */
function recall(
  pull: PullSnapshot,
  sources: Session & { thread: readonly ThreadComment[]; comments: OwnComment[]; run: Run; isQuiet: boolean },
): LoggedDecision[] {
  const { viewer, thread, comments, run, isQuiet } = sources;
  const completed = (record: DecisionRecord): LoggedDecision => ({ ...record, id: 0, completed: true });
  const written = comments.flatMap(({ decisions }) => decisions).map(completed);
  const byTrigger = new Map([...run.decisions, ...written].map((record) => [record.trigger, record]));
  const logged = withPresentLogins([...byTrigger.values()], pull);

  // A person's token makes requests in their name, so without a log nothing tells those from their own. One that was
  // removed is then taken for the bot's, since asking someone else in its place would be the worse mistake.
  const byViewer = pull.requests.filter(({ by }) => by === viewer.login);
  const picked = logged.flatMap(({ decision }) => decision.picks.map(({ login }) => login));
  const areAllOwn = isBot(viewer.login) || (isQuiet && byViewer.some(({ removedAt }) => removedAt !== undefined));
  const own = byViewer.filter(({ reviewer }) => areAllOwn || picked.includes(reviewer));
  const commandTimes = thread.flatMap(({ at, hasOwnReaction }) => (hasOwnReaction ? at : []));
  const inferred = roundsInTimeline(pull, own, logged, commandTimes).map(completed);
  if (!isBot(viewer.login))
    for (const request of own) Object.assign(request, { by: "reviewgraph[bot]", automatic: true });

  // Follow-ups are numbered by counting them, and one that said nothing was never written down.
  const last = Math.max(0, ...logged.map(({ trigger }) => Number(trigger.split(FOLLOW_UP)[1] ?? 0)));
  const unwritten = Array.from({ length: last }, (_, position) => `${FOLLOW_UP}${position + 1}`)
    .filter((trigger) => !byTrigger.has(trigger))
    .map((trigger) =>
      completed({ trigger, mode: "answer", goal: { kind: "fill" }, madeAt: 0, decision: emptyDecision() }),
    );
  return [...unwritten, ...logged, ...inferred].sort((first, second) => first.madeAt - second.madeAt);
}

/** In memory. A decision reaches GitHub with the comment that explains it. */
function runLog(
  run: Run,
  recalled: LoggedDecision[],
  provider: FactsProvider,
  readIds: () => Promise<ReadonlyMap<Login, number> | undefined>,
): DecisionLog {
  const decisions = new Map(recalled.map((decision) => [decision.trigger, decision]));
  const put = (trigger: string, decision: LoggedDecision | undefined): void => {
    if (decision) decisions.set(trigger, decision);
    else decisions.delete(trigger);
    run.decisions = [...run.decisions.filter((other) => other.trigger !== trigger), ...(decision ? [decision] : [])];
  };
  const save: DecisionLog["save"] = async (record) => {
    const ids = await readIds();
    const identified = <Person extends { login: Login }>(person: Person): Person => ({
      ...person,
      id: ids?.get(person.login),
    });
    const { candidates, picks } = record.decision;
    const decision = { ...record.decision, candidates: candidates.map(identified), picks: picks.map(identified) };
    put(record.trigger, { ...record, decision, id: 0, completed: false });
    return decisions.get(record.trigger)!;
  };
  return {
    list: async () => [...decisions.values()],
    save,
    saveExclusively: async (decide) => save(await decide(provider)),
    complete: async (decision) => put(decision.trigger, { ...decision, completed: true }),
    discard: async ({ trigger }) => put(trigger, undefined),
  };
}

interface EffectsSource {
  session: Session;
  context: TokenPullContext;
  address: PullName;
  run: Run;
  comments: OwnComment[];
}

function tokenEffects(source: EffectsSource): PullEffects {
  const { session, context, address, run } = source;
  const real = run.isDry ? undefined : reviewerEffects(session.client, address);
  let isChecked = false;
  return {
    async request(wanted) {
      const { requested, requestedTeams } = context.pull;
      if (real && !isChecked && run.replansLeft > 0) {
        const { people } = await readRequested(session, address.number);
        const persons = (logins: readonly Login[]): Login[] => logins.filter((login) => !isBot(login)).sort();
        isChecked = isDeepStrictEqual(persons(people), persons(requested));
        if (!isChecked) {
          run.replansLeft--;
          throw new PlanOutdated();
        }
      }
      const planned = { people: [...requested, ...wanted.people], teams: [...requestedTeams, ...wanted.teams] };
      const answer = (await real?.request(wanted)) ?? { standing: planned, rejected: [] };
      const people = wanted.people.filter((login) => answer.standing?.people.includes(login));
      const teams = wanted.teams.filter((slug) => answer.standing?.teams.includes(slug));
      if (people.length + teams.length > 0) run.steps.push({ kind: "request", people, teams });
      return answer;
    },
    async remove(people) {
      await real?.remove(people);
      if (people.length > 0) run.steps.push({ kind: "remove", people });
    },
    async assign(wanted) {
      const people = wanted.filter((login) => !context.pull.assignees.includes(login));
      await real?.assign(people);
      if (people.length > 0) run.steps.push({ kind: "assign", people });
    },
    async comment(slot, text) {
      if (await ensureComment(source, slot, text)) run.steps.push({ kind: "comment", text });
    },
  };
}

/** Returns whether it wrote, or would. */
async function ensureComment(source: EffectsSource, slot: string, text: string): Promise<boolean> {
  const { session, context, address, run } = source;
  const { client, viewer, reporter } = session;
  const all = await context.log.list();
  const decisions = all.filter((record) => slotOf(record) === slot);
  const existing = source.comments.find((comment) => comment.slot === slot);
  // Picks that only the timeline knows of had a comment, which someone deleted.
  const isDeleted = !existing && decisions.some((record) => record.completed && isInferred(record));
  if (existing?.text === text || isDeleted) return false;
  if (run.isDry) return true;

  const { directory } = await context.facts.people(context.pull);
  const audience = repositoryAudience(context, context.config ?? DEFAULT_CONFIG, directory);
  const body = commentBody(
    slot,
    text,
    decisions.map((record) => forReaders(record, audience)),
  );
  if (existing) {
    existing.text = text;
    return updateComment(client, address, existing.id, body);
  }
  const id = await createComment(client, address, body);
  if (id === undefined) {
    reporter.note(`GitHub refused a comment on #${address.number}: it is locked, or the token may not write.`);
    return false;
  }
  // Runs that overlap each post one. All of them see the same oldest, and that one stands.
  const posted = ownComments(await readThread(client, address), viewer).filter((comment) => comment.slot === slot);
  const oldest = posted[0] ?? { id, slot, text, decisions };
  if (oldest.id !== id) await deleteOwnComment(client, address, id);
  source.comments.push(oldest);
  return true;
}

/** The comment whose header keeps a decision. */
function slotOf({ trigger, mode, goal }: DecisionRecord): string | undefined {
  if (mode === "answer") return undefined;
  return goal.kind === "remind" || goal.kind === "escalate" ? trigger : PICKS;
}

function isInferred({ decision }: DecisionRecord): boolean {
  return decision.picks.length > 0 && decision.candidates.length === 0;
}

/** Only what later runs need, and only what the comment's readers may know. */
function forReaders({ trigger, mode, goal, madeAt, decision }: LoggedDecision, audience: Audience): DecisionRecord {
  const told = redact(decision, audience);
  const idOf = (login: Login): number | undefined => decision.candidates.find((other) => other.login === login)?.id;
  const candidates = told.candidates
    .filter(({ login, exclusion }) => exclusion === "refused" || told.picks.some((pick) => pick.login === login))
    .map(({ login, evidence, exclusion, reason }) => ({
      id: idOf(login),
      login,
      reason,
      score: 0,
      evidence,
      exclusion,
    }));
  const picks = told.picks.map((pick) => ({ ...pick, id: idOf(pick.login) }));
  const { ranker, teamPicks, vacancies, replacements, takesOneReviewer } = told;
  const kept = { ranker, candidates, picks, teamPicks, vacancies, replacements, takesOneReviewer };
  return { trigger, mode, goal, madeAt, decision: { ...emptyDecision(), ...kept } };
}

async function readRequested({ client, repository }: Session, number: number): Promise<Reviewers> {
  const { data } = await client.rest.pulls.get({ ...restName(repository), pull_number: number });
  return {
    people: data.requested_reviewers?.map(({ login }) => login) ?? [],
    teams: data.requested_teams?.map(({ slug }) => slug) ?? [],
  };
}
