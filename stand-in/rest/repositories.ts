import { basename } from "node:path/posix";
import { takesOneReviewer } from "../actions/review-requests.js";
import { found, Refusal, type Reply } from "../http/reply.js";
import { accountJson } from "../payloads/accounts.js";
import {
  branchRuleJson,
  checkRunJson,
  commitJson,
  fileJson,
  repositoryJson,
  roleJson,
} from "../payloads/repositories.js";
import { atLeast, collaboratorsOf, roleOf } from "../state/access.js";
import { rulesOn } from "../state/branch-rules.js";
import { blobSha, resolveRef } from "../state/git.js";
import type { Account, CheckRun, Commit, Json, Repository, Role } from "../state/model.js";
import { isOrganization } from "../state/world.js";
import { created, ok, type RestRequest, type Routes } from "./request.js";

const MAX_INLINE_BYTES = 1024 * 1024;
const MAX_ANNOTATIONS = 50;
const FILES_PER_COMMIT_PAGE = 300;
const ROLE_OF_PERMISSION: Record<string, Role> = { pull: "read", push: "write" };
const PERMISSION_OF_ROLE: Record<string, Role> = { triage: "read", maintain: "write" };

function raw(text: string): Reply {
  return { status: 200, text, headers: { "content-type": "application/vnd.github.raw; charset=utf-8" } };
}

function blobJson(text: string): Json {
  const bytes = Buffer.from(text);
  const content = bytes.toString("base64").replace(/.{1,60}/g, "$&\n");
  return { sha: blobSha(text), size: bytes.length, encoding: "base64", content };
}

function commitAt(repository: Repository, ref: string): Commit {
  const commit = resolveRef(repository, ref);
  if (!commit) throw new Refusal(422, `No commit found for SHA: ${ref}`);
  return commit;
}

function directoryJson(tree: Commit["tree"], folder: string): Json[] {
  const inside = [...tree.keys()].filter((path) => path.startsWith(`${folder}/`));
  const names = new Set(inside.map((path) => path.slice(folder.length + 1).split("/")[0]));
  return [...names].map((name) => {
    const path = `${folder}/${name}`;
    const text = tree.get(path);
    return text === undefined ? { type: "dir", name, path } : { type: "file", name, path, ...blobJson(text) };
  });
}

function isAffiliated(request: RestRequest, repository: Repository, user: Account): boolean {
  const affiliation = request.query("affiliation") ?? "all";
  const isMember = isOrganization(repository.owner) && repository.owner.members.has(user);
  // A workflow's token does not see access that comes through a team or the organisation.
  if (request.caller.kind === "workflow" && isMember && !repository.collaborators.has(user)) return false;
  return affiliation === "all" || (repository.collaborators.has(user) && (affiliation === "direct" || !isMember));
}

export const repositoryRoutes: Routes = {
  "GET /repos/{owner}/{repo}": (request) => {
    const repository = request.repository();
    const role = roleOf(request.actor, repository) ?? (request.caller.kind === "user" ? "read" : undefined);
    return ok({ ...repositoryJson(request.world, repository), ...roleJson(role) });
  },

  "GET /repos/{owner}/{repo}/collaborators": (request) => {
    const repository = request.repository("metadata", { insidersOnly: true });
    if (request.caller.kind === "user" && !atLeast(roleOf(request.actor, repository), "write")) {
      throw new Refusal(403, "Must have push access to view repository collaborators.");
    }
    const permission = request.query("permission") ?? "pull";
    const needed = ROLE_OF_PERMISSION[permission] ?? (permission as Role);
    const users = collaboratorsOf(repository).filter(
      ([user, role]) => atLeast(role, needed) && isAffiliated(request, repository, user),
    );
    return request.page(users, ([user, role]) => ({ ...accountJson(request.world, user), ...roleJson(role) }));
  },

  "GET /repos/{owner}/{repo}/collaborators/{username}/permission": (request) => {
    const repository = request.repository("metadata", { insidersOnly: true });
    const user = request.world.findAccount(request.parameter("username"));
    if (!user) throw new Refusal(404, `${request.parameter("username")} is not a user`);
    const role = roleOf(user, repository) ?? (repository.isPrivate ? undefined : "read");
    return ok({
      permission: role ? (PERMISSION_OF_ROLE[role] ?? role) : "none",
      role_name: role ?? "",
      user: { ...accountJson(request.world, user), ...roleJson(role) },
    });
  },

  // This lists rulesets only, never classic protection.
  "GET /repos/{owner}/{repo}/rules/branches/{branch}": (request) => {
    const repository = request.repository();
    if (takesOneReviewer(repository)) {
      throw new Refusal(403, "Upgrade to GitHub Pro or make this repository public to enable this feature.");
    }
    const rules = rulesOn(repository, request.parameter("branch")).filter(({ classic }) => !classic);
    return request.page(rules, (rule) => branchRuleJson(repository, rule));
  },

  "GET /repos/{owner}/{repo}/contents/{path}": (request) => {
    const { tree } = found(resolveRef(request.repository("contents"), request.query("ref") ?? "HEAD"));
    const path = request.parameter("path");
    const text = tree.get(path);
    if (text === undefined) {
      const entries = directoryJson(tree, path);
      return ok(found(entries.length > 0 && entries));
    }
    if (request.wantsRaw) return raw(text);
    const withheld = Buffer.byteLength(text) > MAX_INLINE_BYTES && { content: "", encoding: "none" };
    return ok({ type: "file", name: basename(path), path, ...blobJson(text), ...withheld });
  },

  "GET /repos/{owner}/{repo}/git/blobs/{file_sha}": (request) => {
    const text = found(request.repository("contents").blobs.get(request.parameter("file_sha")));
    return request.wantsRaw ? raw(text) : ok(blobJson(text));
  },

  "GET /repos/{owner}/{repo}/commits/{ref}": (request) => {
    const commit = commitAt(request.repository("contents"), request.parameter("ref"));
    const files = request.page(commit.changes, fileJson, undefined, request.pageSize(FILES_PER_COMMIT_PAGE));
    return { ...files, json: { ...commitJson(request.world, commit), files: files.json } };
  },

  "POST /repos/{owner}/{repo}/check-runs": (request) => {
    const { world } = request;
    const repository = request.repository("checks:write");
    request.as("installation");
    const { name, head_sha, conclusion, status, external_id } = request.body as Record<string, string>;
    const output = (request.body.output ?? {}) as CheckRun["output"];
    if (!repository.commits.has(head_sha!)) throw new Refusal(422, `No commit found for SHA: ${head_sha}`);
    if ((output.annotations?.length ?? 0) > MAX_ANNOTATIONS) throw new Refusal(422, "Too many annotations.");
    const run: CheckRun = {
      id: world.nextContentId(),
      name: name!,
      headSha: head_sha!,
      status: conclusion ? "completed" : (status ?? "queued"),
      conclusion,
      output,
      externalId: external_id,
      at: world.clock(),
    };
    repository.checkRuns.push(run);
    return created(checkRunJson(world, run));
  },

  "GET /repos/{owner}/{repo}/commits/{ref}/check-runs": (request) => {
    const { world } = request;
    const repository = request.repository("checks");
    const { sha } = commitAt(repository, request.parameter("ref"));
    const allows = (name: string, value: unknown): boolean => (request.query(name) ?? `${value}`) === `${value}`;
    const runs = repository.checkRuns.filter(
      (run) =>
        run.headSha === sha &&
        allows("check_name", run.name) &&
        allows("status", run.status) &&
        allows("app_id", world.app.id),
    );
    const latest = [...new Map(runs.map((run) => [run.name, run])).values()];
    const listed = request.query("filter") === "all" ? runs : latest;
    return request.page(listed.reverse(), (run) => checkRunJson(world, run), "check_runs");
  },
};
