import { type Client, type RepositoryName, restName, unless } from "./client/client.js";

export interface CheckResult {
  conclusion: "success" | "failure" | "neutral";
  title: string;
  summary: string;
  notes: { path: string; line: number; message: string }[];
}

const CHECK_NAME = "Reviewgraph config";
const MAX_ANNOTATIONS = 50;

/** Reports once for each commit. */
export async function ensureCheckRun(
  client: Client,
  target: { repository: RepositoryName; sha: string; appId: number },
  result: CheckResult,
): Promise<void> {
  const { repository, sha, appId } = target;
  const filter = { ...restName(repository), ref: sha, check_name: CHECK_NAME, app_id: appId };
  // A commit that was force-pushed away is not found, and an app without the permission must still request reviewers.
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
