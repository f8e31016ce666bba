import { SingleBar } from "cli-progress";
import { type Client, type RepositoryName, statusOf } from "../../github/client/client.js";
import type { RateLimited } from "../../github/client/rate-limits.js";
import { patiently, tokenClient } from "../../github/client/token-client.js";
import { gitHubUrls } from "../../github/client/urls.js";
import { FULL_PAGE, HISTORY_SPAN, PASS_OVERLAP, readHistoryPage } from "../../github/pulls/read-history.js";
import { InputError } from "../../history/input-error.js";
import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { REPOSITORY_NAME } from "./name.js";
import { type Coverage, PageCache } from "./page-cache.js";
import { toHistory } from "./to-history.js";

interface Reader {
  client: Client;
  repository: RepositoryName & { id: number; createdAt: Time };
  cache: PageCache;
}

const PROGRESS_STEPS = 1_000;

/** The uncleaned pull requests opened since `from`. What was read before comes from the cache. */
export async function loadFromGitHub(source: string, options: { from?: Time }): Promise<PullRequest[]> {
  const reader = await openReader(source);
  const { cache } = reader;
  const since = options.from ?? Date.now() - HISTORY_SPAN;
  try {
    if (cache.coverage.pass) await readPass(reader, cache.coverage.pass);
    const { read } = cache.coverage;
    await readPass(reader, {
      since: read && read.from <= since ? read.to - PASS_OVERLAP : since,
      startedAt: Date.now(),
      cursor: null,
    });
  } catch (error) {
    throw new InputError(`Reading ${source} stopped: ${(error as Error).message}\nRun the command again to resume.`);
  }
  console.error("Note: GitHub's API gives a pull request's final files, not those at opening.");
  return toHistory([...cache.snapshots.values()].filter(({ createdAt }) => createdAt >= since));
}

async function openReader(source: string): Promise<Reader> {
  if (!REPOSITORY_NAME.test(source)) throw new InputError(`${source} is not a repository. Write it as OWNER/REPO.`);
  const token = process.env.GITHUB_TOKEN?.trim();
  if (!token) {
    throw new InputError(
      `Reading ${source} from GitHub needs a token. Set GITHUB_TOKEN to one that can read its pull requests and contents, ` +
        "for example GITHUB_TOKEN=$(gh auth token).",
    );
  }
  const { apiUrl } = gitHubUrls(process.env);
  const client = tokenClient(apiUrl, token);
  const [owner = "", repo = ""] = source.split("/");
  const { data } = await patiently(() => client.rest.repos.get({ owner, repo }), announceWait).catch((error: Error) => {
    const advice: Record<number, string> = {
      401: "GitHub refused GITHUB_TOKEN. It may have expired: make a new one.",
      404: `GitHub has no repository ${source} that GITHUB_TOKEN can read. Check the name and the token's access.`,
    };
    throw new InputError(advice[statusOf(error) ?? 0] ?? `${apiUrl} could not be read: ${error.message}`);
  });
  const repository = { id: data.id, owner: data.owner.login, name: data.name, createdAt: Date.parse(data.created_at) };
  return { client, repository, cache: await PageCache.open(new URL(apiUrl).host, data.id) };
}

async function readPass({ client, repository, cache }: Reader, pass: NonNullable<Coverage["pass"]>): Promise<void> {
  const { since, startedAt } = pass;
  const { read } = cache.coverage;
  // GitHub cannot count pull requests by date, so progress is how far back in time the pass has come.
  const span = Math.max(1, startedAt - Math.max(since, repository.createdAt));
  const bar = new SingleBar({
    format: "Reading GitHub {bar} {percentage}% · {pulls} pull requests · {eta_formatted} left",
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
  bar.start(PROGRESS_STEPS, 0, { pulls: cache.snapshots.size });
  try {
    for (let next: { cursor: string | null; size: number } | undefined = { ...pass, size: FULL_PAGE }; next; ) {
      const request = { since, idleOpen: false, cursor: next.cursor, size: next.size };
      const page = await readHistoryPage(client, repository, request, {
        teams: false,
        attempt: (read) => patiently(read, announceWait),
      });
      if (!page) throw new Error("the repository is no longer there");
      if (page.skipped) console.error(`\nGitHub cannot give #${page.skipped}, so it is left out.`);
      next = page.next;
      const done = { read: { from: Math.min(since, read?.from ?? since), to: startedAt } };
      await cache.add({
        snapshots: page.snapshots,
        coverage: next ? { read, pass: { ...pass, cursor: next.cursor } } : done,
      });
      const reached = next ? (startedAt - (page.snapshots.at(-1)?.updatedAt ?? startedAt)) / span : 1;
      bar.update(Math.min(1, Math.max(0, reached)) * PROGRESS_STEPS, { pulls: cache.snapshots.size });
    }
  } finally {
    bar.stop();
  }
}

function announceWait(limit: RateLimited): void {
  console.error(`\n${limit.message}. Waiting; you can also stop now and resume later.`);
}
