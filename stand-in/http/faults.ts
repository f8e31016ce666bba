import { setTimeout as sleep } from "node:timers/promises";
import { type Frequency, seededRandom, trigger } from "../state/chance.js";
import type { Json } from "../state/model.js";
import { errorReply, type Reply } from "./reply.js";

export interface FaultRule extends Frequency {
  /**
   * A pattern, or any part of a route as GitHub's reference spells it (`requested_reviewers`, `POST /graphql`).
   * Without it, every route.
   */
  route?: string | RegExp;
  method?: string;
  /** Only calls made for the installation on this account. */
  account?: string;
  /** Only calls whose body passes this test. It tells GraphQL queries apart, since they share one route. */
  body?(body: Json): boolean;
}

export interface Hold {
  /** Resolves when a call is being held. */
  reached: Promise<void>;
  release(): void;
}

type Phase = "before" | "after";
type Target = { route: string; account?: string; body: Json };

/** Scripted misbehaviour of the API. */
export class Faults {
  #rules: { phase: Phase; applies(call: Target): boolean; act(): Promise<Reply | undefined> }[] = [];
  #holds: Hold[] = [];
  #omitted: string[] = [];
  #timeout?: { pageSize: number; status: number; field?: string };
  #maxNodes = Infinity;
  #partial: { field: string; id?: number; strikes(): boolean }[] = [];
  readonly #random: () => number;

  constructor(seed: number) {
    this.#random = seededRandom(seed);
  }

  /** With `when: "after"` the call takes effect and still answers with the error. */
  fail({ status = 502, when = "before", ...rule }: FaultRule & { status?: number; when?: Phase } = {}): void {
    this.#add(when, rule, async () => errorReply(status, "Server Error"));
  }

  /** `retryAfter` is in seconds; null leaves the header out. */
  secondaryLimit(options: FaultRule & { status?: 403 | 429; retryAfter?: number | null } = {}): void {
    const { status = 403, retryAfter = 1, ...rule } = options;
    this.#add("before", rule, async () => ({
      ...errorReply(
        status,
        "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
      ),
      headers: retryAfter === null ? undefined : { "retry-after": String(retryAfter) },
    }));
  }

  /** Unlike the other faults, this applies to every matching call unless `times` or `rate` says otherwise. */
  latency({ milliseconds, ...rule }: FaultRule & { milliseconds: number }): void {
    this.#add("before", { rate: 1, ...rule }, () => sleep(milliseconds, undefined));
  }

  /** Keeps a response back, by default after the call has taken effect. */
  hold({ when = "after", ...rule }: FaultRule & { when?: Phase } = {}): Hold {
    let arrive = (): void => {};
    const hold: Hold = {
      reached: new Promise((resolve) => {
        arrive = resolve;
      }),
      release: () => {},
    };
    const released = new Promise<undefined>((resolve) => {
      hold.release = () => resolve(undefined);
    });
    this.#add(when, rule, () => {
      arrive();
      return released;
    });
    this.#holds.push(hold);
    return hold;
  }

  /** Requests for these people succeed, yet leave them out. */
  omitReviewers(logins: string[]): void {
    this.#omitted = logins.map((login) => login.toLowerCase());
  }

  /** GraphQL queries time out when an outermost connection, or the one named `field`, asks for a larger page. */
  timeOutAbove(pageSize: number, { status = 502, field }: { status?: 502 | 504; field?: string } = {}): void {
    this.#timeout = { pageSize, status, field };
  }

  /** GraphQL queries that could return more nodes than this get `RESOURCE_LIMITS_EXCEEDED`. */
  limitNodes(count: number): void {
    this.#maxNodes = count;
  }

  /** A GraphQL field of this name comes back as an error, beside the rest of the data. `id` narrows it to one node. */
  partialData({ field = "files", id, ...frequency }: Frequency & { field?: string; id?: number } = {}): void {
    this.#partial.push({ field, id, strikes: trigger(frequency, this.#random) });
  }

  clear(): void {
    for (const hold of this.#holds.splice(0)) hold.release();
    this.#rules = [];
    this.#omitted = [];
    this.#partial = [];
    this.#timeout = undefined;
    this.#maxNodes = Infinity;
  }

  omits(login: string): boolean {
    return this.#omitted.includes(login.toLowerCase());
  }

  exceedsResources(nodeCount: number): boolean {
    return nodeCount > this.#maxNodes;
  }

  breaksField(field: string, databaseId: unknown): boolean {
    return this.#partial.some(
      (rule) => rule.field === field && (!rule.id || String(rule.id) === databaseId) && rule.strikes(),
    );
  }

  timeoutStatus(pages: { field: string; size: number; outermost: boolean }[]): number | undefined {
    if (!this.#timeout) return undefined;
    const { pageSize, field, status } = this.#timeout;
    const tooLarge = pages.some((page) => (field ? page.field === field : page.outermost) && page.size > pageSize);
    return tooLarge ? status : undefined;
  }

  /** Returns the reply that replaces the true one, if any. */
  async apply(phase: Phase, call: Target): Promise<Reply | undefined> {
    for (const rule of this.#rules) {
      const reply = rule.phase === phase && rule.applies(call) ? await rule.act() : undefined;
      if (reply) return reply;
    }
    return undefined;
  }

  #add(phase: Phase, rule: FaultRule, act: () => Promise<Reply | undefined>): void {
    const { route: wanted = "", method = "", account } = rule;
    const strikes = trigger(rule, this.#random);
    const applies = (call: Target): boolean =>
      (typeof wanted === "string" ? call.route.includes(wanted) : wanted.test(call.route)) &&
      call.route.startsWith(method) &&
      (account === undefined || account === call.account) &&
      (rule.body?.(call.body) ?? true) &&
      strikes();
    this.#rules.push({ phase, applies, act });
  }
}
