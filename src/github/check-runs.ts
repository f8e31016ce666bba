import { type Client, type RepositoryName, restName, unless } from "./client/client.js";

export interface CheckResult {
  conclusion: "success" | "failure" | "neutral";
  title: string;
  summary: string;
  notes: { path: string; line: number; message: string }[];
}

const CHECK_NAME = "Reviewgraph config";
const MAX_ANNOTATIONS = 50;

/** Creates the config's check run on a commit, unless the commit has one already. */
export async function ensureCheckRun(
  client: Client,
  target: { repository: RepositoryName; sha: string; appId: number },
  result: CheckResult,
): Promise<void> {
  const { repository, sha, appId } = target;
  const filter = { ...restName(repository), ref: sha, check_name: CHECK_NAME, app_id: appId };
  // We give up quietly if the commit was force-pushed away, or the app lacks the permission: reviewers still matter.
  const existing = await unless([403, 404, 422], client.rest.checks.listForRef(filter));
  if (!existing || existing.data.total_count > 0) return;
  const creation = client.rest.checks.create({
    ...restName(repository),
    name: CHECK_NAME,
    head_sha: sha,
    status: "completed",
    conclusion: result.conclusion,
    output: {
      title: result.title,
      summary: result.summary,
      annotations: result.notes.slice(0, MAX_ANNOTATIONS).map(({ path, line, message }) => ({
        path,
        message,
        start_line: line,
        end_line: line,
        annotation_level: result.conclusion === "failure" ? "failure" : "warning",
      })),
    },
  });
  await unless([403], creation);
}
