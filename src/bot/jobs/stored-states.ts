// Works out review states from what is stored, and tells which pull requests need a job. It never reads a pull
// request from GitHub.

import { createHash } from "node:crypto";
import { orElse } from "../../github/client/optional.js";
import type { PullSnapshot } from "../../history/snapshot.js";
import { DAY, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { type Config, DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { Eligibility, isTemporary } from "../../policy/eligibility.js";
import type { Workload } from "../../policy/load.js";
import { NameResolver } from "../../policy/name-resolver.js";
import type { DecisionRecord } from "../../policy/review-state/decision-log.js";
import { nextActions } from "../../policy/review-state/next-actions.js";
import { ABANDONED_AFTER, reviewState } from "../../policy/review-state/review-state.js";
import type { ReviewState } from "../../policy/review-state/types.js";
import type { BookedAbsence, Directory } from "../../policy/types.js";
import { listAbsenceSpans } from "../../store/absences.js";
import { listConfigStates } from "../../store/dashboard/health.js";
import { listCompletedDecisions } from "../../store/decisions.js";
import { takesOneReviewer } from "../../store/one-reviewer.js";
import type { Repository } from "../../store/repositories.js";
import { listStateRows, type RowSelection, type StateRow, saveStates } from "../../store/review-states.js";
import { listLoads } from "../../store/workloads.js";
import { mayRegainAccess } from "../facts.js";
import type { Services } from "../services.js";

export type EvaluatedRow = StateRow & { state: ReviewState };

interface RepositoryInputs {
  /** Undefined if the config is broken and there is no earlier valid one. */
  config: Config | undefined;
  absences: BookedAbsence[];
  takesOneReviewer: boolean;
}

const UNKNOWN_DIRECTORY: Directory = { teams: [] };

/**
 * Works out the review states of one repository's pull requests at one moment. It reads their shared inputs only once.
 */
export class StoredStates {
  readonly now: Time;
  private inputs?: Promise<RepositoryInputs>;
  private directory?: Promise<Directory>;
  private workloads?: Promise<Map<Login, Workload>>;
  private circumstances?: Promise<string>;

  constructor(
    private readonly services: Services,
    private readonly repository: Repository,
  ) {
    this.now = services.clock();
  }

  /**
   * Works out the selected rows' states again, saves those that changed, and returns all of them in order of number.
   */
  async refresh(selection: RowSelection): Promise<EvaluatedRow[]> {
    const { sql } = this.services.database;
    const rows = await listStateRows(sql, this.repository.id, selection);
    const unread = rows.filter(({ notes }) => !notes.decisions).map(({ number }) => number);
    const decisions = await listCompletedDecisions(sql, this.repository.id, unread);
    const evaluated: EvaluatedRow[] = [];
    for (const row of rows) {
      const own = row.notes.decisions ?? abridgeDecisions(decisions.filter(({ number }) => number === row.number));
      evaluated.push(await this.evaluate({ ...row, notes: { ...row.notes, decisions: own } }));
    }
    const stored = ({ state, notes, hasActions }: StateRow): string => JSON.stringify([state, notes, hasActions]);
    await saveStates(
      sql,
      this.repository.id,
      evaluated.filter((row, position) => stored(row) !== stored(rows[position]!)),
    );
    return evaluated;
  }

  /**
   * Whether a `pull` job could do something for this pull request. If the only reason is that people it was waiting for
   * are available again, it returns their logins instead, so that the caller can check their GitHub status.
   */
  async needsJob({ pull, notes, state, hasActions }: EvaluatedRow): Promise<boolean | Login[]> {
    if (!state.leftAlone && notes.reading?.diff !== diffOf(pull)) return true;
    if (!hasActions) return false;
    if (notes.attempt?.signature !== (await this.signatureOf(state))) return true;
    if (notes.attempt.waitsFor.length === 0) return false;
    const { config = DEFAULT_CONFIG, absences } = await this.readInputs();
    const reviewers = { requested: [], requestedTeams: [], removed: [], removedTeams: [], refused: [] };
    const { goal } = nextActions(state, this.now)[0]!;
    const standing = { at: this.now, goal, pull, reviewers, absences, workloads: await this.readWorkloads() };
    const eligibility = new Eligibility(config, standing, new NameResolver(config, await this.readDirectory()));
    const free = notes.attempt.waitsFor.filter((login) => !isTemporary(eligibility.temporaryExclusionOf(login)));
    return free.length > 0 && free;
  }

  /**
   * Returns a hash of all that decides how the next actions turn out, apart from who is available. While it stays the
   * same, trying them again is pointless.
   */
  async signatureOf(state: ReviewState): Promise<string> {
    this.circumstances ??= Promise.all([this.readInputs(), this.readDirectory()]).then(([{ config }, directory]) =>
      digest([config, [...(directory.access ?? [])].sort(), directory.teams]),
    );
    const actions = nextActions(state, this.now).map(({ goal }) => ({ ...goal, isExtra: undefined }));
    const turns = state.reviewers.map(({ login, status }) => [login, status]);
    return digest([await this.circumstances, actions, turns, state.requirements, state.isUrgent]);
  }

  private async evaluate(row: StateRow): Promise<EvaluatedRow> {
    const { services, repository, now } = this;
    const { notes, accounts } = row;
    const { config, absences, takesOneReviewer } = await this.readInputs();
    const pull = { ...row.pull, stackBase: notes.reading?.stackBase };
    // Most idle pull requests of a new installation have nobody on them, and a directory costs calls to GitHub.
    const needsPeople = notes.reading || pull.requests.length + pull.teamRequests.length + pull.reviews.length > 0;
    const directory = needsPeople ? await this.readDirectory() : UNKNOWN_DIRECTORY;
    // If the directory could not be read, everyone would seem to have access, so we keep the last state.
    if (needsPeople && directory === UNKNOWN_DIRECTORY && row.state) return row as EvaluatedRow;
    const people = {
      directory,
      absences,
      takesOneReviewer,
      branchRules: notes.reading?.branchRules,
      mayRegainAccess: needsPeople ? await mayRegainAccess(services, repository, directory, accounts) : [],
    };
    const { state, observations } = reviewState({
      pull,
      config,
      people,
      now,
      decisions: notes.decisions!,
      ownerLines: notes.reading?.ownerLines,
      observations: notes.observations,
      installedAt: repository.installedAt,
      upgradedAt: repository.upgradedAt ?? now,
    });
    return { ...row, state, notes: { ...notes, observations }, hasActions: nextActions(state, now).length > 0 };
  }

  private readInputs(): Promise<RepositoryInputs> {
    const { sql } = this.services.database;
    const { id, installationId } = this.repository;
    this.inputs ??= Promise.all([
      listConfigStates(sql, [id]),
      listAbsenceSpans(sql, installationId, this.now - ABANDONED_AFTER),
      this.repository.private && takesOneReviewer(sql, id),
    ]).then(([configs, absences, takesOne]) => {
      const { config, problems } = configs.get(id)!;
      return {
        config: config ?? (problems.length > 0 ? undefined : DEFAULT_CONFIG),
        absences,
        takesOneReviewer: takesOne,
      };
    });
    return this.inputs;
  }

  /**
   * Accepts a cached directory up to a day old, unless an event has outdated it, since a sweep covers every repository.
   */
  private readDirectory(): Promise<Directory> {
    this.directory ??= orElse<Directory>(this.services.directories.of(this.repository, DAY), UNKNOWN_DIRECTORY);
    return this.directory;
  }

  private readWorkloads(): Promise<Map<Login, Workload>> {
    const { installationId, id: repositoryId } = this.repository;
    this.workloads ??= listLoads(
      this.services.database.sql,
      { installationId, repositoryId, number: 0 },
      this.now,
    ).then((loads) => new Map(loads.map((load) => [load.login, load])));
    return this.workloads;
  }
}

/** Identifies a pull request's diff. When it changes, the code owners and branch rules must be read again. */
export function diffOf({ headSha, baseBranch }: PullSnapshot): string {
  return `${headSha} ${baseBranch}`;
}

/** Returns the decisions with only the fields that a review state reads, which keeps its row small. */
export function abridgeDecisions(decisions: readonly DecisionRecord[]): DecisionRecord[] {
  return decisions.map(({ trigger, mode, goal, madeAt, decision }) => {
    const { ranker, teamPicks, vacancies, filesPartial } = decision;
    const refused = decision.candidates.filter(({ exclusion }) => exclusion === "refused");
    const brief = {
      ...{ ranker, teamPicks, vacancies, filesPartial, assignees: [], warnings: [] },
      candidates: refused.map(({ login, exclusion }) => ({ login, exclusion, score: 0, evidence: [] })),
      picks: decision.picks.map(({ login, basis }) => ({ login, basis })),
      replacements: decision.replacements?.map((replacement) => ({ ...replacement, id: undefined })),
    };
    return { trigger, mode, goal, madeAt, decision: brief };
  });
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 16);
}
