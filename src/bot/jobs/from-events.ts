import { isDeepStrictEqual } from "node:util";
import { parseCommand } from "../../engine/commands/parse.js";
import type { WebhookEvent } from "../../github/webhook-events.js";
import { BULK_FILE_COUNT } from "../../history/clean.js";
import { isPerson } from "../../history/people.js";
import type { JobSpec } from "../../store/queue/jobs.js";
import type { Pacing } from "../pacing.js";
import { job, later } from "./catalogue.js";

export function jobsFor(notice: WebhookEvent, delivery: string, pacing: Pacing): JobSpec[] {
  if ("person" in notice && !isPerson(notice.person.login)) return [];
  switch (notice.kind) {
    case "remark": {
      const { text, textBeforeEdit, ...remark } = notice;
      const command = parseCommand(text, notice.at);
      const unchanged =
        textBeforeEdit !== undefined && isDeepStrictEqual(parseCommand(textBeforeEdit, notice.at), command);
      return command && !unchanged ? [job("command", { ...remark, command, delivery })] : [];
    }
    case "push": {
      const commits = notice.commits.filter(({ by, paths }) => isPerson(by) && paths.length < BULK_FILE_COUNT);
      return [job("push", { ...notice, commits, delivery })];
    }
    case "pull":
      return [later(job("pull", { ...notice, delivery }), notice.invitedAt === undefined ? 0 : pacing.openingWait)];
    default:
      return [job(notice.kind, { ...notice, delivery })];
  }
}
