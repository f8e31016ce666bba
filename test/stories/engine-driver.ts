// Runs the real engine on the stand-in's world, with its decisions in memory and with no HTTP or SQL. A story takes
// a fraction of a second this way. The app's test checks that this driver and the app do the same.

import { runCommand } from "../../src/engine/commands/run.js";
import { ensureReviewers } from "../../src/engine/ensure-reviewers.js";
import { parseCommand } from "../../src/engine/syntax/parse.js";
import { toSnapshot } from "../../src/github/pulls/to-snapshot.js";
import { cleanPull } from "../../src/history/clean.js";
import { DAY } from "../../src/history/time.js";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { loadConfig } from "../../src/policy/config/load.js";
import { NO_WORKLOAD, REVIEW_LAPSES_AFTER } from "../../src/policy/load.js";
import { OPERATOR } from "../../src/policy/output/audience.js";
import { describeWait } from "../../src/policy/output/state-wording.js";
import { ownerLinesOf } from "../../src/policy/requirements.js";
import { nextActions, priorityOf } from "../../src/policy/review-state/next-actions.js";
import { reviewState } from "../../src/policy/review-state/review-state.js";
import { createRanker } from "../../src/ranking/create-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { collaboratorsOf } from "../../stand-in/state/access.js";
import type { Step, Story } from "./generate.js";
import { type Driver, play, type Theatre } from "./play.js";
import { historyBefore, type Stage } from "./stage.js";

class FailedWrite extends Error {}

/** It changes whenever the pull request does. */
const outline = ({ state: { updatedAt, timeline, reviews, comments, inMergeQueue }, headSha }) =>
  [updatedAt, timeline.length, reviews.length, comments.length, inMergeQueue, headSha].join();

let organisations = 0;

/** Plays a story in a new organisation, on a stand-in where the app is not installed. */
export async function playOnEngine(story: Story, { github, clock }: Pick<Theatre, "github" | "clock">) {
  const owner = `engine${++organisations}`;
  try {
    return await play(story, { github, clock, owner, install: async (stage) => new EngineDriver(stage) });
  } finally {
    github.repository(`${owner}/api`).delete();
  }
}

export class EngineDriver implements Driver {
  readonly login: string;
  private readonly installedAt: number;
  private readonly history;
  private readonly codeowners;
  /** What the app would store of each pull request. */
  private readonly memory = new Map();
  private readonly commandsRun = new Set<number>();
  private loaded?: { text: string; config };
  private failure: Step["failure"];

  constructor(private readonly stage: Stage) {
    this.login = `${stage.github.app.slug}[bot]`;
    this.installedAt = stage.clock.now;
    const index = new HistoryIndex(historyBefore(stage.clock.now));
    this.history = { index, ranker: createRanker(this.config.ranker, index) };
    this.codeowners = parseCodeowners(`/auth/ @${stage.owner}/auth`);
  }

  async deliver({ delivery, failure }: Step, act: () => void): Promise<void> {
    const before = this.stage.pulls.map(outline);
    act();
    this.failure = failure;
    if (delivery !== "made") return;
    await this.runCommands();
    for (const [position, pull] of this.stage.pulls.entries())
      if (outline(pull) !== before[position]) await this.look(pull, true);
    await this.sweep();
  }

  async sweep(): Promise<void> {
    await this.runCommands();
    // One pull request's hand-over can free the person whom another is waiting for.
    for (let decisions = -1; decisions !== this.decisionCount; ) {
      decisions = this.decisionCount;
      const due = this.states().filter(({ state }) => nextActions(state, this.stage.clock.now).length > 0);
      due.sort(
        (first, second) => priorityOf(first.state) - priorityOf(second.state) || second.pull.number - first.pull.number,
      );
      for (const { pull } of due) await this.look(pull, false);
    }
  }

  async waiting() {
    const listed = this.stage.open.filter((pull) => !pull.state.draft && this.memoryOf(pull).state.turn !== "nobody");
    return listed.map((pull) => {
      const { state } = this.memoryOf(pull);
      const { waitsFor, why, next } = describeWait(state, OPERATOR, String);
      return { number: pull.number, turn: state.turn, waitsFor, words: [...why, ...next].join(" ") };
    });
  }

  private get decisionCount(): number {
    return [...this.memory.values()].reduce((sum, { decisions }) => sum + decisions.length, 0);
  }

  private get config() {
    const text = this.stage.configText;
    if (this.loaded?.text !== text) {
      const { config, problems } = loadConfig({ repository: text });
      if (!config) throw new Error(JSON.stringify(problems));
      this.loaded = { text, config };
    }
    return this.loaded.config;
  }

  private memoryOf(pull) {
    if (!this.memory.has(pull)) this.memory.set(pull, { decisions: [], observations: {}, comments: new Map() });
    return this.memory.get(pull);
  }

  private read(pull) {
    const memory = this.memoryOf(pull);
    if (memory.outline !== outline(pull)) Object.assign(memory, { outline: outline(pull), snapshot: snapshotOf(pull) });
    return memory.snapshot;
  }

  private states() {
    const [people, { config, installedAt }] = [this.people(), this];
    return this.stage.open.map((handle) => {
      const memory = this.memoryOf(handle);
      const inputs = [
        this.stage.clock.now,
        this.stage.told.length,
        outline(handle),
        memory.decisions.length,
        memory.observations.handledUpTo,
      ].join();
      if (memory.inputs === inputs) return { pull: handle, state: memory.state };
      const pull = this.read(handle);
      const ownerLines = ownerLinesOf(this.codeowners, pull.files);
      const { decisions, observations } = memory;
      const input = {
        pull,
        config,
        people,
        ownerLines,
        decisions,
        observations,
        installedAt,
        now: this.stage.clock.now,
      };
      return { pull: handle, state: Object.assign(memory, reviewState(input), { inputs }).state };
    });
  }

  private async look(pull, leavesCatchUps: boolean): Promise<void> {
    const memory = this.memoryOf(pull);
    const options = { installedAt: this.installedAt, observations: memory.observations, leavesCatchUps };
    const { state, observations, untried } = await this.retrying(() =>
      ensureReviewers(this.contextOf(pull), this.config, options),
    );
    const handledUpTo = untried ? observations.handledUpTo : Math.max(state.activeAt, state.readyAt);
    Object.assign(memory, { state, inputs: undefined, observations: { ...observations, handledUpTo } });
  }

  private async runCommands(): Promise<void> {
    for (const pull of this.stage.pulls) {
      for (const { id, author, body, createdAt: at } of [...pull.state.comments]) {
        if (!body.startsWith("/") || this.commandsRun.has(id)) continue;
        this.commandsRun.add(id);
        const comment = { commentId: id, person: author, at, command: parseCommand(body, at, author.login)! };
        await this.retrying(() => runCommand(this.contextOf(pull), comment));
        await this.look(pull, true);
      }
    }
  }

  private retrying<Result>(job: () => Promise<Result>): Promise<Result> {
    return job().catch((error) => (error instanceof FailedWrite ? job() : Promise.reject(error)));
  }

  private write(change: () => unknown): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure !== "before") change();
    if (failure) throw new FailedWrite();
  }

  private people() {
    const { repository, organisation, owner, story } = this.stage;
    const access = new Map(collaboratorsOf(repository.state).map(([{ login }, role]) => [login, role]));
    const teams = organisation.state.teams.map(({ slug, members }) => ({
      slug,
      members: [...members].map(({ login }) => login),
      secret: false,
      canWrite: true,
    }));
    const { dataApprovals: approvals, ...rules } = story.branch;
    const branchRules = { ...rules, teams: approvals > 0 ? [{ slug: "data", approvals, paths: ["db/**"] }] : [] };
    return { directory: { owner, access, teams, hasOutsiders: true }, codeowners: this.codeowners, branchRules };
  }

  private load({ number }, at: number) {
    const workloads = new Map();
    const add = (login, key) => {
      const workload = workloads.get(login) ?? { ...NO_WORKLOAD, extraRequests: 0 };
      workloads.set(login, { ...workload, [key]: workload[key] + 1 });
    };
    for (const [pull, { state, decisions }] of this.memory) {
      const isOpen =
        pull.number !== number && pull.state.closedAt === undefined && state?.activeAt + REVIEW_LAPSES_AFTER > at;
      for (const { login, isAwaited } of isOpen ? state.reviewers : []) if (isAwaited) add(login, "openReviews");
      for (const { goal, decision, madeAt, completed } of decisions) {
        const asked = goal.kind === "request-again" ? goal.people : decision.picks.map(({ login }) => login);
        if (goal.isExtra && completed && madeAt > at - DAY) for (const login of asked) add(login, "extraRequests");
      }
    }
    return { workloads };
  }

  private contextOf(pull) {
    const { stage, login } = this;
    const { decisions, comments } = this.memoryOf(pull);
    const people = this.people();
    const facts = {
      people: () => people,
      history: () => {
        for (const each of stage.pulls) this.history.index.upsert(this.read(each));
        return this.history;
      },
      load: (subject, at) => this.load(subject, at),
    };
    const save = async (record) => {
      const position = decisions.findIndex(({ trigger }) => trigger === record.trigger);
      const id = decisions[position]?.id ?? (decisions.at(-1)?.id ?? 0) + 1;
      const logged = { ...JSON.parse(JSON.stringify(record)), id, completed: false };
      decisions[position < 0 ? decisions.length : position] = logged;
      return logged;
    };
    const positionOf = ({ id }) => decisions.findIndex((other) => other.id === id);
    const log = {
      list: async () => [...decisions],
      save,
      saveExclusively: async (decide) => save(await decide(facts)),
      complete: async (decision) => void Object.assign(decisions[positionOf(decision)], { completed: true }),
      discard: async (decision) => void decisions.splice(positionOf(decision), 1),
    };
    const effects = {
      request: async ({ people: logins }) => {
        if (logins.length === 0) return { rejected: [] };
        this.write(() => pull.request([...logins], login));
        const standing = pull.state.requests.map(({ reviewer }) => reviewer);
        return {
          standing: {
            people: standing.flatMap((one) => one.login ?? []),
            teams: standing.flatMap((one) => one.slug ?? []),
          },
          rejected: [],
        };
      },
      remove: async (logins) => void (logins.length > 0 && this.write(() => pull.removeRequest([...logins], login))),
      assign: async () => {},
      comment: async (slot, text) =>
        this.write(() => comments.set(slot, comments.get(slot)?.edit(text) ?? pull.comment(login, text))),
    };
    const repository = {
      id: 1,
      owner: stage.owner,
      name: "api",
      url: "https://github.com/acme/api",
      private: stage.story.isPrivate,
      archived: false,
    };
    const client = clientOf(stage, pull, people.directory.access);
    const clock = () => stage.clock.now;
    return {
      config: this.config,
      problems: [],
      hasPrivateDefaults: false,
      pull: this.read(pull),
      repository,
      client,
      facts,
      log,
      effects,
      clock,
    };
  }
}

/** Answers the few questions that the engine puts to GitHub directly. */
function clientOf({ github, busy }: Stage, pull, access: Map<string, string>) {
  const statusOf = (login) => ({ status: { indicatesLimitedAvailability: busy.has(login) } });
  const permissionOf = async ({ username }) => ({
    data: { user: github.user(username).state, permission: access.get(username) ?? "none" },
  });
  return {
    graphql: async (_text, logins) =>
      Object.fromEntries(Object.entries(logins).map(([name, login]) => [name, statusOf(login)])),
    rest: {
      repos: { getCollaboratorPermissionLevel: permissionOf },
      issues: { getComment: async () => ({}) },
      reactions: {
        createForIssueComment: async ({ comment_id, content }) =>
          pull.state.comments.find(({ id }) => id === comment_id).reactions.push({ content }),
      },
    },
  };
}

/** Gives the product's own reader what GraphQL would answer, with times in whole seconds. */
function snapshotOf({ state: pull, headSha }) {
  const date = (time) => (time === undefined ? null : new Date(time - (time % 1_000)).toISOString());
  const actor = (one) =>
    one && { __typename: one.type, databaseId: one.id, slug: one.slug, login: one.login?.replace("[bot]", "") };
  const list = (items, toNode) => ({ totalCount: items.length, nodes: items.map(toNode) });
  const comment = ({ id, author, createdAt }) => ({
    fullDatabaseId: String(id),
    author: actor(author),
    createdAt: date(createdAt),
  });
  const review = (one) => ({
    ...comment(one),
    ...{ state: one.state.toUpperCase(), submittedAt: date(one.submittedAt), body: one.body },
    ...{ commit: { oid: one.commit.sha }, comments: list(one.comments, comment) },
  });
  const commit = ({ sha, at, rebasedAt = at, authors, parent, merged }) => ({
    ...{ oid: sha, authoredDate: date(at), committedDate: date(rebasedAt), author: { user: actor(authors[0]) } },
    parents: list(merged ? [parent, merged] : [parent], (one) => ({ oid: one.sha })),
  });
  const event = (one) => ({
    ...{
      __typename: one.kind,
      createdAt: date(one.at),
      actor: actor(one.actor),
      requestedReviewer: actor(one.reviewer),
    },
    ...{
      label: { name: one.label },
      previousReviewState: one.previousState,
      review: one.review && comment(one.review),
    },
  });
  const node = {
    ...{ number: pull.number, title: pull.title, author: actor(pull.author), additions: 1, deletions: 1, files: {} },
    ...{ baseRefName: pull.baseBranch, headRefOid: headSha, isDraft: pull.draft, isInMergeQueue: pull.inMergeQueue },
    ...{ createdAt: date(pull.createdAt), updatedAt: date(pull.updatedAt), closedAt: date(pull.closedAt) },
    mergedAt: pull.merged ? date(pull.closedAt) : null,
    labels: list(pull.labels, (name) => ({ name })),
    commits: list(pull.commits, (one) => ({ commit: commit(one) })),
    reviews: list(pull.reviews, review),
    comments: list(pull.comments, comment),
    reviewRequests: list(pull.requests, ({ asCodeOwner, reviewer }) => ({
      asCodeOwner,
      requestedReviewer: actor(reviewer),
    })),
    timelineItems: list(pull.timeline, event),
  };
  return cleanPull(toSnapshot(node, { files: pull.files.map(({ path }) => path) }, 0));
}
