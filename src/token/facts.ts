// Provides the engine's facts from a token. Each fact is read once in a run, and is left out if the token may not see
// it.

import { CodeownersCache, ownerEmails } from "../engine/codeowners-cache.js";
import { pathsToAskAbout, readPathCommits, type WantedPaths } from "../engine/path-commits.js";
import { readBranchRules } from "../github/branch-rules.js";
import { orElse } from "../github/client/optional.js";
import { patiently } from "../github/client/token-client.js";
import type { CodeownersFile } from "../github/codeowners-file.js";
import { toDirectory } from "../github/directory.js";
import { findLoginsByEmail, listCollaborators } from "../github/people.js";
import { HISTORY_SPAN } from "../github/pulls/read-history.js";
import { listTeams, type OrganisationTeam } from "../github/teams.js";
import { cleanPull } from "../history/clean.js";
import { nameKey, withNamedPeople } from "../history/people.js";
import type { BranchRules, PullSnapshot } from "../history/snapshot.js";
import { MINUTE, type Time } from "../history/time.js";
import type { Activity, BranchCommit, Login, PullRequest } from "../history/types.js";
import { loadPapersFor } from "../load-papers.js";
import type { Codeowners } from "../policy/codeowners.js";
import type { Branches } from "../policy/conditions.js";
import type { Config } from "../policy/config/schema.js";
import { namedPeople, namesIn } from "../policy/config/team-names.js";
import type { FactsProvider, HistoryFacts } from "../policy/facts.js";
import { LOAD_MEMORY, LoadLog } from "../policy/load.js";
import { isTeamName, NameResolver } from "../policy/name-resolver.js";
import { buildQuery } from "../policy/query.js";
import type { Directory } from "../policy/types.js";
import { createRanker } from "../ranking/create-ranker.js";
import { HistoryIndex, MEMORY } from "../ranking/history-index.js";
import { type Budget, type History, readHistory } from "./history.js";
import { type Notes, readNotes } from "./notes.js";
import { likelyCollaborators, PartialAccess, reviewersOf } from "./partial-access.js";
import { lacksPermission, type Session } from "./session.js";
import { followRenames } from "./to-history.js";
import { Workloads } from "./workloads.js";

/** The account that every workflow's GITHUB_TOKEN acts as. */
const WORKFLOW_ACCOUNT = "github-actions[bot]";

export interface SeenDirectory extends Directory {
  /** False if GitHub refused to list the teams. Even when it is true, teams that the token cannot see are missing. */
  seesTeams: boolean;
  /**
   * This is set if GitHub listed only some collaborators. It adds people to `access` and `ids` as the run checks them.
   */
  partial?: PartialAccess;
}

export interface IndexedHistory extends History {
  index: HistoryIndex;
  loads: LoadLog;
  /** The cleaned pull requests that are recent enough to be anybody's load, by number. */
  recent: Map<number, PullSnapshot>;
}

/** Reads an organisation's teams. A run over several repositories shares one reader, to read them only once. */
export type TeamsReader = () => Promise<OrganisationTeam[]>;

interface FactsOptions {
  budget: Budget;
  weights?: unknown;
  teams?: TeamsReader;
  /** True if an event started the run. Other runs may then overlap it, and a scheduled one will follow. */
  isForEvent?: boolean;
}

export class TokenFacts {
  /** Returns the time at which the run decides. */
  clock: () => Time = Date.now;
  readonly workloads: Workloads = new Workloads(this);
  private readonly codeownersCache = new CodeownersCache();
  private directoryRead?: Promise<SeenDirectory>;
  private hasNamedPeople = false;
  private historyRead?: Promise<IndexedHistory>;
  private notesRead?: Promise<Notes>;
  private readonly branchRules = new Map<string, Promise<BranchRules | undefined>>();
  /** The pull requests that were read on their own. They replace the history's copies before the next ranking. */
  private readonly newer = new Map<number, PullSnapshot>();

  constructor(
    readonly session: Session,
    private readonly options: FactsOptions,
  ) {}

  /**
   * Returns the collaborators and teams. `access` is missing if the token lacks the write access needed to list them.
   */
  directory(fresh = false): Promise<SeenDirectory> {
    const read = (): Promise<SeenDirectory> => readDirectory(this.session, this.options.teams);
    // A partial list is not read again. It would be no fuller, and its checks of single people are from this run.
    if (fresh) this.directoryRead = this.directoryRead?.then((known) => (known.partial ? known : read()));
    this.directoryRead ??= read();
    return this.directoryRead;
  }

  codeowners(file: CodeownersFile | undefined): Promise<Codeowners | undefined> {
    const { client, repository, reporter } = this.session;
    return patiently(() => this.codeownersCache.of(client, repository, file), reporter.onLimit);
  }

  /** Returns the login for each email address that CODEOWNERS gives for these files. */
  ownersByEmail(codeowners: Codeowners | undefined, files: readonly string[]): Promise<Map<string, Login>> {
    return orElse(findLoginsByEmail(this.session.client, ownerEmails(codeowners, files)), new Map());
  }

  /**
   * Returns the indexed history. It is indexed again the first time that a config names people, because someone like
   * `jean-bot` is taken for a bot until then.
   */
  history(config?: Config): Promise<IndexedHistory> {
    const named = config ? namedPeople(config) : [];
    if (named.length > 0 && !this.hasNamedPeople) {
      this.hasNamedPeople = true;
      this.historyRead = this.readIndexedHistory(named, this.historyRead);
    }
    this.historyRead ??= this.readIndexedHistory([]);
    return this.historyRead;
  }

  notes(): Promise<Notes> {
    this.notesRead ??= readNotes(this.session, this.clock());
    return this.notesRead;
  }

  /** The history, or undefined if nothing in this run has needed it. */
  get historySoFar(): Promise<IndexedHistory> | undefined {
    return this.historyRead;
  }

  /** Counts a cleaned pull request as it is now, so that a run's later picks see the load of its earlier ones. */
  update(pull: PullSnapshot): void {
    this.newer.set(pull.number, withoutOwnComments(pull, this.session.viewer.login));
  }

  /**
   * Returns the facts for pull requests into a branch with this CODEOWNERS file. `config` is undefined if it is broken.
   */
  provider(codeowners: Codeowners | undefined, config: Config | undefined): FactsProvider {
    let emails: Promise<Map<string, Login>> | undefined;
    const provider: FactsProvider = {
      people: async (pull, { fresh = false } = {}) => {
        emails ??= this.ownersByEmail(codeowners, pull.files);
        const [directory, byEmail] = await Promise.all([this.directory(fresh), emails]);
        if (directory.partial) {
          const owners = [...ownersAmong(codeowners, pull.files), ...byEmail.values()];
          const named = [...reviewersOf(pull), ...owners, ...(config ? peopleNamedIn(config) : [])];
          await directory.partial.check(named);
          directory.partial.presume(named);
        }
        const spellings = directory.access ? undefined : await this.spellings();
        const branchRules = await this.branchRulesFor(pull);
        const mayRegainAccess = await this.mayRegainAccess(pull, directory);
        return { codeowners, branchRules, mayRegainAccess, directory: { ...directory, spellings, emails: byEmail } };
      },
      history: async (pull, rankedBy) => {
        const history = await this.historyFacts(pull, rankedBy);
        await this.checkBestCandidates(pull, rankedBy, codeowners, history);
        if (this.options.isForEvent)
          await this.workloads.foreseePicks(pull, rankedBy, { ...(await provider.people(pull)), ...history });
        return history;
      },
      load: async (pull, at) => ({ workloads: await this.workloads.at(at, pull.number, config) }),
    };
    return provider;
  }

  /** Returns the rules of a pull request's base branch if this run has read them, at no cost. */
  async knownBranchRules({ baseBranch }: PullSnapshot): Promise<BranchRules | undefined> {
    return this.branchRules.get(baseBranch);
  }

  /**
   * Returns the reviewers who have lost access, but whose reviews should not be handed over yet. A change to a team may
   * be a mistake that is soon undone, and a token cannot tell whether a team was the cause. So in an organisation, a
   * scheduled run must see the loss first.
   */
  private async mayRegainAccess({ requests = [] }: PullRequest, { access }: Directory): Promise<Login[]> {
    if (!this.options.isForEvent || !this.session.repository.isOrganisation || !access) return [];
    const { withoutAccess } = await this.notes();
    const asked = requests.map(({ reviewer }) => reviewer);
    return asked.filter((login) => (access.get(login) ?? "read") === "read" && !withoutAccess.includes(login));
  }

  private branchRulesFor({ baseBranch, stackBase: branch = baseBranch }: Branches): Promise<BranchRules | undefined> {
    const { client, repository } = this.session;
    if (branch !== undefined && !this.branchRules.has(branch))
      this.branchRules.set(branch, orElse(readBranchRules(client, repository, branch), undefined));
    return this.branchRules.get(branch!) ?? Promise.resolve(undefined);
  }

  /** Adds the people who could be picked to a partial list of collaborators. */
  private async checkBestCandidates(
    pull: PullRequest,
    config: Config,
    codeowners: Codeowners | undefined,
    { index, ranker, pathCommits }: HistoryFacts,
  ): Promise<void> {
    const directory = await this.directory();
    if (!directory.partial) return;
    directory.partial.presume(likelyCollaborators(index.pulls, this.session.repository.private));
    const query = buildQuery(index, config, { pull, at: this.clock(), directory, pathCommits }, codeowners);
    await directory.partial.check(ranker.rank(query).map(({ login }) => login));
  }

  /**
   * Returns each login as GitHub spells it, by lower-case login. It uses the history, for want of a list of
   * collaborators.
   */
  private async spellings(): Promise<Map<string, Login>> {
    const { snapshots } = await this.history();
    return new Map(snapshots.flatMap(({ accounts }) => accounts.map(({ login }) => [nameKey(login), login])));
  }

  private async historyFacts(pull: PullRequest, config: Config): Promise<HistoryFacts> {
    const { index, loads, recent } = await this.history(config);
    for (const newer of this.newer.values()) {
      if (newer.createdAt >= this.clock() - MEMORY) index.upsert(newer);
      loads.apply(newer);
      recent.set(newer.number, newer);
    }
    this.newer.clear();
    const model = config.ranker === "blend" ? this.options.weights : undefined;
    const ranker = createRanker(config.ranker, index, { model, papers: await loadPapersFor(config.ranker) });
    const paths = pathsToAskAbout(index, config, pull);
    return { index, ranker, pathCommits: paths && (await this.commitsTo(paths)) };
  }

  /** Returns the commits to these paths, newest first, with one entry for each author of each commit. */
  private async commitsTo(paths: WantedPaths): Promise<BranchCommit[]> {
    const { commits } = await readPathCommits(this.session.client, this.session.repository, paths);
    const credits = new Map<string, BranchCommit>();
    for (const { sha, by, at, paths: changed } of commits) {
      const key = `${sha} ${by}`;
      if (at <= this.clock()) credits.set(key, { by, at, paths: [...(credits.get(key)?.paths ?? []), ...changed] });
    }
    return [...credits.values()].sort((first, second) => second.at - first.at);
  }

  private async readIndexedHistory(named: readonly string[], known?: Promise<IndexedHistory>): Promise<IndexedHistory> {
    const now = this.clock();
    const [history, { ids }] = await Promise.all([
      known ?? readHistory(this.session, now - HISTORY_SPAN, this.options.budget),
      this.directory(),
    ]);
    if (!known) followRenames(history.snapshots, ids);
    const pulls = history.snapshots.map((pull) =>
      cleanPull(withNamedPeople(withoutOwnComments(pull, this.session.viewer.login), named)),
    );
    // A pull request that is too old to learn from can still be waiting for someone.
    const loads = new LoadLog();
    const recent = new Map(
      pulls.filter(({ updatedAt }) => updatedAt > now - LOAD_MEMORY).map((pull) => [pull.number, pull]),
    );
    for (const pull of recent.values()) loads.apply(pull);
    const index = new HistoryIndex(pulls.filter(({ createdAt }) => createdAt >= now - MEMORY));
    return { ...history, loads, recent, index };
  }
}

async function readDirectory(session: Session, readTeams?: TeamsReader): Promise<SeenDirectory> {
  const { client, repository, reporter, viewer } = session;
  readTeams ??= () => listTeams(client, repository.owner, repository.name);
  const unlessRefused = <Result>(read: () => Promise<Result>): Promise<Result | undefined> =>
    patiently(read, reporter.onLimit).catch((error) => (lacksPermission(error) ? undefined : Promise.reject(error)));
  const [collaborators, teams] = await Promise.all([
    unlessRefused(() => listCollaborators(client, repository)),
    repository.isOrganisation ? unlessRefused(readTeams) : [],
  ]);
  const directory = { ...toDirectory(repository, collaborators ?? [], teams ?? []), seesTeams: teams !== undefined };
  if (!collaborators) return { ...directory, access: undefined, ids: undefined };
  if (directory.seesTeams && !(repository.isOrganisation && viewer.login === WORKFLOW_ACCOUNT)) return directory;
  const partial = new PartialAccess(session, collaborators);
  return { ...directory, partial, access: partial.access, ids: partial.ids };
}

/** Returns the people, not the teams, whom CODEOWNERS names by login for these files. */
function ownersAmong(codeowners: Codeowners | undefined, files: readonly string[]): Login[] {
  const owners = new Set(files.flatMap((file) => codeowners?.ownersOf(file) ?? []));
  return [...owners].filter((owner) => owner.startsWith("@") && !isTeamName(owner)).map((owner) => owner.slice(1));
}

/** Returns the people whom the config names, starting with those whom it names as reviewers. */
function peopleNamedIn(config: Config): Login[] {
  const { reviewers, colleagues } = namesIn(config);
  return new NameResolver(config, { teams: [] }).peopleOf([...reviewers, ...colleagues]);
}

/**
 * Returns the pull request without the bot's comments. With a person's token they bear that person's name, and would
 * make them look expert in everything. The history has no text, so a comment counts as the bot's if it came within a
 * minute of a request by that person.
 */
function withoutOwnComments(pull: PullSnapshot, viewer: Login): PullSnapshot {
  const isOwn = ({ by, at }: Activity): boolean =>
    by === viewer && pull.requests.some((request) => request.by === by && request.at <= at && at - request.at < MINUTE);
  return pull.comments.some(isOwn) ? { ...pull, comments: pull.comments.filter((comment) => !isOwn(comment)) } : pull;
}
