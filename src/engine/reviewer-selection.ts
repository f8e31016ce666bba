import { listBusy, readPermissions } from "../github/people.js";
import { pullAsOf } from "../history/as-of.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { decide } from "../policy/decide.js";
import {
  type DecisionInput,
  decisionInput,
  type FactsProvider,
  type HistoryFacts,
  type PeopleFacts,
  type Subject,
} from "../policy/facts.js";
import { withPrompterAsAuthor } from "../policy/review-state/involvement.js";
import type { Decision, Directory, Goal, Involvement } from "../policy/types.js";
import type { FactsSource } from "./pull-context.js";

const STATUSES_PREVIEWED = 20;
const STATUSES_CHECKED = 10;

/** A subject, with the time of its last change where it exists on GitHub. */
export type LiveSubject = Subject & { updatedAt?: Time };

/**
 * Supplies the input for a decision, and corrects it as picks are checked with GitHub. The provider's facts may be
 * cached, so a pick can turn out to be busy or to have lost access. The caller then decides again.
 */
export class ReviewerSelection {
  private readonly busy = new Set<Login>();
  private readonly statusRead = new Set<Login>();
  private readonly accessRead = new Set<Login>();
  private readonly accessLost = new Set<Login>();

  private constructor(
    private readonly source: FactsSource,
    private readonly config: Config,
    public subject: LiveSubject,
    private facts: PeopleFacts & HistoryFacts,
  ) {}

  static async begin(source: FactsSource, config: Config, subject: LiveSubject): Promise<ReviewerSelection> {
    return new ReviewerSelection(source, config, subject, await readFacts(source, config, subject, false));
  }

  get directory(): Directory {
    return this.facts.directory;
  }

  /** Notes that GitHub keeps only one reviewer here, so that later decisions ask no second one. */
  limitToOne(): void {
    this.facts = { ...this.facts, takesOneReviewer: true };
  }

  /** Returns the input for `decide`. To pick for real, pass the `provider` that `DecisionLog.saveExclusively` gives. */
  async input(goal: Goal, provider: Pick<FactsProvider, "load"> = this.source.facts): Promise<DecisionInput> {
    const { updatedAt = 0, pull, ...subject } = this.subject;
    // Rankers look strictly before `at`, and GitHub's clock may be ahead of ours.
    const at = Math.max(this.source.clock(), updatedAt) + 1;
    const facts = { ...this.facts, ...(await provider.load(pull, at)) };
    return decisionInput(this.config, facts, { ...subject, pull: pullAsOf(pull, at), at, goal, busy: this.busy });
  }

  /** Returns a decision to show and not to act on. The 20 best candidates are checked for being busy on GitHub. */
  async preview(goal: Goal): Promise<Decision> {
    const decision = decide(await this.input(goal));
    const busy = await this.checkStatus(contenders(decision, STATUSES_PREVIEWED));
    return busy.length > 0 ? this.preview(goal) : decision;
  }

  /**
   * Returns false if GitHub says that a pick is busy or lacks access, and the caller must then decide again. It reads
   * the runners-up's statuses in the same call, which saves a call on the next try.
   */
  async confirm(decision: Decision): Promise<boolean> {
    const picked = decision.picks.map(({ login }) => login);
    if (picked.length === 0) return true;
    const [busy, hasAccess] = await Promise.all([
      this.checkStatus(contenders(decision, STATUSES_CHECKED)),
      this.confirmAccess(picked),
    ]);
    return hasAccess && !busy.some((login) => picked.includes(login));
  }

  /** Reads these people's status in one call. Returns those newly found to be busy. */
  async checkStatus(logins: readonly Login[]): Promise<Login[]> {
    const { access } = this.directory;
    const unread = [...new Set(logins)].filter((login) => !this.statusRead.has(login) && (access?.has(login) ?? true));
    for (const login of unread) this.statusRead.add(login);
    const busy = await listBusy(this.source.client, unread, this.source.clock());
    for (const login of busy) this.busy.add(login);
    return busy;
  }

  /**
   * Returns whether GitHub confirms these people's access, since the directory may be cached. If it does not, because
   * someone lost access or was renamed, the facts are read again.
   */
  private async confirmAccess(logins: readonly Login[]): Promise<boolean> {
    const { ids } = this.directory;
    if (!ids) return true;
    const unread = logins.filter((login) => !this.accessRead.has(login));
    const accounts = unread.map((login) => ({ login, id: ids.get(login) }));
    const permissions = await readPermissions(this.source.client, this.source.repository, accounts);
    const enough = this.config.allowReadOnly ? ["read", "write"] : ["write"];
    for (const [position, login] of unread.entries())
      (enough.includes(permissions[position]!) ? this.accessRead : this.accessLost).add(login);
    if (unread.every((login) => this.accessRead.has(login))) return true;
    const facts = await readFacts(this.source, this.config, this.subject, true);
    // GitHub's list can lag behind its answer about one person.
    const access = new Map([...(facts.directory.access ?? [])].filter(([login]) => !this.accessLost.has(login)));
    this.facts = { ...facts, directory: { ...facts.directory, access } };
    return false;
  }
}

async function readFacts(
  { facts }: FactsSource,
  config: Config,
  subject: Subject,
  fresh: boolean,
): Promise<PeopleFacts & HistoryFacts> {
  // People first, since reading them can reveal a rename, which the history must then reflect.
  const people = await facts.people(subject.pull, { fresh });
  return { ...people, ...(await facts.history(withPrompterAsAuthor(subject), config)) };
}

/** Returns the picks, and the best `count` of those who could be asked. */
function contenders({ picks, candidates }: Decision, count: number): Login[] {
  return [...picks, ...candidates.filter(({ exclusion }) => !exclusion).slice(0, count)].map(({ login }) => login);
}

export function subjectOf(pull: PullSnapshot, reviewers: Involvement): LiveSubject {
  return { pull, draft: pull.draft, filesPartial: pull.filesPartial, updatedAt: pull.updatedAt, reviewers };
}
