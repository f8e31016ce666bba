import { generateKeyPairSync, randomBytes } from "node:crypto";

export interface App {
  id: number;
  slug: string;
  privateKey: string;
  webhookSecret: string;
  clientId: string;
  clientSecret: string;
  /** Change these two to model an app that was registered wrongly. */
  permissions: Record<string, "read" | "write">;
  events: string[];
  /** Makes the app private to this account: nobody outside it can sign in through the app. */
  privateTo?: string;
  /** What the manifest flow was last given. */
  manifest?: { hook_attributes?: { url?: string }; [key: string]: unknown };
}

export function createApp(): App {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return {
    id: 4242,
    slug: "reviewgraph",
    privateKey: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
    webhookSecret: randomBytes(20).toString("hex"),
    clientId: `Iv23${randomBytes(8).toString("hex")}`,
    clientSecret: randomBytes(20).toString("hex"),
    permissions: {
      metadata: "read",
      contents: "read",
      issues: "read",
      members: "read",
      pull_requests: "write",
      checks: "write",
    },
    events: [
      "pull_request",
      "pull_request_review",
      "pull_request_review_comment",
      "issue_comment",
      "push",
      "repository",
      "member",
      "membership",
      "team",
      "organization",
    ],
  };
}
