import { createPublicKey, randomBytes, verify } from "node:crypto";
import type { Account, Installation, Json, Repository } from "../state/model.js";
import type { World } from "../state/world.js";
import { Refusal } from "./reply.js";

export type TokenHolder =
  | { kind: "installation"; installation: Installation; repositoryIds?: number[]; permissions?: Record<string, string> }
  /** A workflow run's `GITHUB_TOKEN`. */
  | { kind: "workflow"; repository: Repository; permissions: Record<string, string> }
  | { kind: "user"; user: Account; viaApp: boolean };

export type Caller = TokenHolder | { kind: "app" } | { kind: "anonymous" };

const HOUR = 3_600_000;
const MAX_JWT_SECONDS = 600;

function decodeSegment(segment: string): Json {
  try {
    return { ...JSON.parse(Buffer.from(segment, "base64url").toString()) };
  } catch {
    throw new Refusal(401, "A JSON web token could not be decoded");
  }
}

/** Expiry follows the real clock, because clients' libraries do. */
export class Tokens {
  readonly #issued = new Map<string, { holder: TokenHolder; expiresAt: number }>();

  constructor(private readonly world: World) {}

  issue(holder: TokenHolder): { token: string; expiresAt: number } {
    const [prefix, lifetime]: [string, number] =
      holder.kind !== "user" ? ["ghs", HOUR] : holder.viaApp ? ["ghu", 8 * HOUR] : ["ghp", Infinity];
    const token = `${prefix}_${randomBytes(18).toString("hex")}`;
    const expiresAt = Date.now() + lifetime;
    this.#issued.set(token, { holder, expiresAt });
    return { token, expiresAt };
  }

  identify(authorization: string | undefined): Caller {
    if (!authorization) return { kind: "anonymous" };
    const token = authorization.replace(/^(bearer|token) /i, "");
    if (token.split(".").length === 3) return this.#verifyJwt(token);
    const { holder, expiresAt = 0 } = this.#issued.get(token) ?? {};
    const gone =
      (holder?.kind === "user" && holder.user.deleted) ||
      (holder?.kind === "installation" && !this.world.installations.has(holder.installation.id));
    if (!holder || gone || expiresAt <= Date.now()) throw new Refusal(401, "Bad credentials");
    if (holder.kind === "installation") refuseIfSuspended(holder.installation);
    return holder;
  }

  #verifyJwt(token: string): Caller {
    const { id, clientId, privateKey } = this.world.app;
    const [header = "", claims = "", signature = ""] = token.split(".");
    const signed = Buffer.from(`${header}.${claims}`);
    const genuine = verify("sha256", signed, createPublicKey(privateKey), Buffer.from(signature, "base64url"));
    if (!genuine || decodeSegment(header).alg !== "RS256") {
      throw new Refusal(401, "A JSON web token could not be decoded");
    }
    const { iss, iat, exp } = decodeSegment(claims);
    const now = Date.now() / 1000;
    if (String(iss) !== String(id) && iss !== clientId) throw new Refusal(404, "Integration not found");
    if (typeof iat !== "number" || iat > now) {
      throw new Refusal(
        401,
        "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued",
      );
    }
    if (typeof exp !== "number" || exp <= now) {
      throw new Refusal(
        401,
        "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
      );
    }
    if (exp > now + MAX_JWT_SECONDS) throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
    return { kind: "app" };
  }
}

export function refuseIfSuspended(installation: Installation): void {
  if (installation.suspendedAt !== undefined) throw new Refusal(403, "This installation has been suspended");
}
