// Decides which of a repository's workflows an event starts, as GitHub Actions does. It runs no steps: each job that
// starts goes to the runner that the script supplies.
import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import { truthy } from "@actions/expressions/result";
import { parse } from "yaml";
import type { Json, Repository } from "./state/model.js";

export interface WorkflowEvent {
  name: string;
  payload: Json;
}

export interface Job extends WorkflowEvent {
  repository: string;
  /** The workflow's path. */
  file: string;
  /** Whether its GITHUB_TOKEN may only read, as in the runs that a fork starts. */
  readOnly: boolean;
  /** A `blocked` run fails by policy, a `disabled` workflow has no run, and a `skipped` job is not billed. */
  outcome: "started" | "skipped" | "blocked" | "disabled";
}

interface Workflow {
  on: Record<string, { types?: string[] } | { cron: string }[] | null>;
  jobs: Record<string, { if?: string }>;
}

const QUIET_LIMIT = 60 * 86_400_000;
const DEFAULT_PULL_TYPES = ["opened", "synchronize", "reopened"];

export class Workflows {
  /** Every job whose workflow listens for an event that happened, since a runner was supplied. */
  readonly jobs: Job[] = [];
  /** The repositories whose Actions policy allows `pull_request_target` although they are public. */
  readonly #allowsTarget = new Set<string>();
  #runner?: (job: Job) => unknown;
  #running: Promise<unknown> = Promise.resolve();

  constructor(private readonly clock: () => number) {}

  /** Switches workflows on. The runner gets one job at a time. */
  useRunner(runner: (job: Job) => unknown): void {
    this.#runner = runner;
  }

  allowPullRequestTarget(repository: string): void {
    this.#allowsTarget.add(repository);
  }

  /** Resolves when the runner has finished every job that has started. */
  async settled(): Promise<void> {
    await this.#running;
  }

  /** Takes an event such as `pull_request.opened`. `fields` are built only if there is a runner. */
  trigger(repository: Repository, event: string, fields: () => Json): void {
    const runner = this.#runner;
    if (!runner) return;
    const [name = "", action] = event.split(".");
    const payload: Json = JSON.parse(JSON.stringify({ action, ...fields() }));
    const names = name === "pull_request" ? [name, "pull_request_target"] : [name];
    for (const job of names.flatMap((each) => this.#jobsFor(repository, { name: each, payload }))) {
      this.jobs.push(job);
      if (job.outcome === "started") this.#running = this.#running.then(() => runner(job));
    }
  }

  #jobsFor(repository: Repository, event: WorkflowEvent): Job[] {
    const { name, payload } = event;
    const fullName = `${repository.owner.login}/${repository.name}`;
    const isPublic = !repository.isPrivate;
    const lastCommitAt = Math.max(...Array.from(repository.branches.values(), ({ at }) => at));
    const isQuiet = this.clock() - lastCommitAt > QUIET_LIMIT;
    const isBlocked = isPublic && name === "pull_request_target" && !this.#allowsTarget.has(fullName);
    const isFromFork = repository.pulls.get((payload.pull_request as { number: number })?.number)?.fromFork ?? false;
    const readOnly = isFromFork && name !== "pull_request_target";
    const github = { event_name: name, event: payload, repository: fullName };
    return [...repository.branches.get(repository.defaultBranch)!.tree].flatMap(([file, text]) => {
      const workflow: Workflow | undefined = file.startsWith(".github/workflows/") ? parse(text) : undefined;
      if (!workflow || !listensFor(workflow, event)) return [];
      const refusal = isPublic && isQuiet && "schedule" in workflow.on ? "disabled" : isBlocked && "blocked";
      return Object.values(workflow.jobs).map((job): Job => {
        const outcome = refusal || (holds(job.if ?? "true", github) ? "started" : "skipped");
        return { ...event, repository: fullName, file, readOnly, outcome };
      });
    });
  }
}

/** Only the mapping form of `on` is modelled. */
function listensFor({ on }: Workflow, { name, payload }: WorkflowEvent): boolean {
  const filter = on[name];
  if (filter === undefined) return false;
  if (Array.isArray(filter)) return filter.some(({ cron }) => cron === payload.schedule);
  const types = filter?.types ?? (/^pull_request(_target)?$/.test(name) ? DEFAULT_PULL_TYPES : undefined);
  return types?.includes(payload.action as string) ?? true;
}

function holds(condition: string, github: Json): boolean {
  const expression = new Parser(new Lexer(condition).lex().tokens, ["github"], []).parse();
  return truthy(new Evaluator(expression, JSON.parse(JSON.stringify({ github }), data.reviver)).evaluate());
}
