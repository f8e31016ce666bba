import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Services } from "../../bot/services.js";
import type { SignedIn } from "../../github/sign-in.js";
import { HOUR } from "../../history/time.js";
import { deleteSession, findSession, saveSession } from "../../store/dashboard/sessions.js";
import { siteOf } from "./site.js";

export interface BrowserSession extends SignedIn {
  /** A hash of the session's key. It identifies the session, and cannot decrypt it. */
  id: string;
}

const COOKIE = "reviewgraph_session";
/** A session lasts as long as GitHub's user tokens do. */
const LIFETIME = 8 * HOUR;
const CIPHER = "aes-256-gcm";
const KEY_BYTES = 32;
const TAG_BYTES = 16;
// Each key encrypts only one message, so a fixed nonce is safe.
const NONCE = Buffer.alloc(12);

/**
 * Starts a session. The browser's cookie holds a random key, and the database holds the person's GitHub token encrypted
 * with that key. Neither reveals the token without the other.
 */
export async function beginSession(services: Services, context: Context, person: SignedIn): Promise<void> {
  // The browser's earlier session ends here. Once its cookie is replaced, signing out could no longer end it.
  const earlier = keyIn(services, context);
  if (earlier) await deleteSession(services.database.sql, idOf(earlier));
  const key = randomBytes(KEY_BYTES);
  const cipher = createCipheriv(CIPHER, key, NONCE);
  const sealed = Buffer.concat([cipher.update(JSON.stringify(person)), cipher.final(), cipher.getAuthTag()]);
  const now = services.clock();
  await saveSession(services.database.sql, { id: idOf(key), sealed, expiresAt: now + LIFETIME }, now);
  const { cookie } = siteOf(services.settings, context);
  setCookie(context, COOKIE, key.toString("base64url"), { ...cookie, maxAge: LIFETIME / 1000 });
}

/** Returns the browser's session, or undefined if it has none or the session has expired. */
export async function readSession(services: Services, context: Context): Promise<BrowserSession | undefined> {
  const key = keyIn(services, context);
  const sealed = key && (await findSession(services.database.sql, idOf(key), services.clock()));
  if (!sealed) return undefined;
  const decipher = createDecipheriv(CIPHER, key, NONCE).setAuthTag(sealed.subarray(-TAG_BYTES));
  const opened = Buffer.concat([decipher.update(sealed.subarray(0, -TAG_BYTES)), decipher.final()]);
  return { ...JSON.parse(opened.toString()), id: idOf(key).toString("hex") };
}

export async function endSession(services: Services, context: Context): Promise<void> {
  const key = keyIn(services, context);
  if (key) await deleteSession(services.database.sql, idOf(key));
  deleteCookie(context, COOKIE, siteOf(services.settings, context).cookie);
}

/** Tells whether the browser sent a session cookie. It needs no database, so an error page can call it. */
export function hasSessionCookie(services: Services, context: Context): boolean {
  return keyIn(services, context) !== undefined;
}

function keyIn({ settings }: Services, context: Context): Buffer | undefined {
  const value = getCookie(context, COOKIE, siteOf(settings, context).cookie.prefix);
  return value ? Buffer.from(value, "base64url") : undefined;
}

function idOf(key: Buffer): Buffer {
  return createHash("sha256").update(key).digest();
}
