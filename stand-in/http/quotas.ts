import { fullName } from "../state/world.js";
import type { Caller } from "./tokens.js";

export type Resource = "core" | "graphql";

export interface Quota {
  limit: number;
  used: number;
  remaining: number;
  /** Seconds since the epoch, on the real clock. */
  reset: number;
}

export interface QuotaOptions {
  /** Without it, both. */
  resource?: Resource;
  remaining?: number;
  resetInSeconds?: number;
  /** GitHub has sent both. */
  errorType?: "RATE_LIMITED" | "RATE_LIMIT";
}

const WORKFLOW_LIMIT = 1000;

function holderOf(caller: Caller): string {
  if (caller.kind === "workflow") return `workflow ${fullName(caller.repository)}`;
  if (caller.kind === "installation") return `installation ${caller.installation.account.login}`;
  return caller.kind === "user" ? `user ${caller.user.login}` : caller.kind;
}

/** Primary rate limits, for each installation, user, and repository's workflows. */
export class Quotas {
  errorType = "RATE_LIMITED";
  readonly #quotas = new Map<string, Quota>();

  constructor(private readonly hourlyLimit: number) {}

  /** Sets what is left to this account's installation and tokens, or to OWNER/REPO's workflows. By default: nothing. */
  set(login: string, { resource, remaining = 0, resetInSeconds = 3600, errorType }: QuotaOptions = {}): void {
    this.errorType = errorType ?? this.errorType;
    for (const name of resource ? [resource] : ["core", "graphql"]) {
      for (const kind of ["installation", "user", "workflow"]) {
        this.#quotas.set(`${name} ${kind} ${login}`.toLowerCase(), this.#quota(kind, resetInSeconds, remaining));
      }
    }
  }

  reset(): void {
    this.#quotas.clear();
  }

  of(caller: Caller, resource: Resource): Quota {
    const key = `${resource} ${holderOf(caller)}`.toLowerCase();
    const known = this.#quotas.get(key);
    const quota = known && known.reset * 1000 > Date.now() ? known : this.#quota(caller.kind, 3600);
    this.#quotas.set(key, quota);
    return quota;
  }

  /** False when nothing was left. */
  spend(caller: Caller, resource: Resource, points: number): boolean {
    const quota = this.of(caller, resource);
    if (quota.remaining === 0) return false;
    quota.remaining = Math.max(0, quota.remaining - points);
    quota.used = quota.limit - quota.remaining;
    return true;
  }

  headers(caller: Caller, resource: Resource): Record<string, string> {
    const fields = Object.entries({ ...this.of(caller, resource), resource });
    return Object.fromEntries(fields.map(([name, value]) => [`x-ratelimit-${name}`, String(value)]));
  }

  #quota(kind: string, resetInSeconds: number, left?: number): Quota {
    const hourlyLimit = kind === "workflow" ? WORKFLOW_LIMIT : this.hourlyLimit;
    const remaining = left ?? hourlyLimit;
    const limit = Math.max(hourlyLimit, remaining);
    return { limit, remaining, used: limit - remaining, reset: Math.ceil(Date.now() / 1000 + resetInSeconds) };
  }
}
