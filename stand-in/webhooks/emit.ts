import { accountJson } from "../payloads/accounts.js";
import { pullJson } from "../payloads/pulls.js";
import { repositoryJson } from "../payloads/repositories.js";
import { conform } from "../schemas/conform.js";
import { webhookDocument, webhookSchemaOf } from "../schemas/documents.js";
import { webhookProblems } from "../schemas/validate.js";
import { covers } from "../state/access.js";
import type { Account, Installation, Json, Pull, Repository } from "../state/model.js";
import { ACTIONS_BOT, isOrganization, required, type World } from "../state/world.js";

/** Sends `event` or `event.action` to one installation. `fields` are built only if it will be sent. */
export function deliver(world: World, installation: Installation, name: string, fields: () => Json): void {
  if (!world.deliveries.active) return;
  const [event = "", action] = name.split(".");
  const schema = required(webhookSchemaOf(event, action), `webhook ${name}`);
  const payload = conform(webhookDocument(), schema, { action, ...fields() }) as Json;
  // Every delivery to an app names its installation, though some schemas leave that out.
  payload.installation ??= { id: installation.id, node_id: `I_${installation.id}` };
  const body = JSON.stringify(payload);
  if (world.validate) world.violations.push(...webhookProblems(event, JSON.parse(body)));
  const repositoryId = (payload.repository as { id: number } | undefined)?.id;
  world.deliveries.send({ event, action, body, installationId: installation.id, repositoryId });
}

/** Announces what happened to the repository's workflows, and to the app if it is installed there and subscribes. */
export function emit(
  world: World,
  name: string,
  place: Repository | Account,
  sender: Account | undefined,
  fields: () => Json = () => ({}),
): void {
  const repository = place.type === "Repository" ? place : undefined;
  const owner = place.type === "Repository" ? place.owner : place;
  const payload = (): Json => ({
    repository: repository && repositoryJson(world, repository),
    organization: isOrganization(owner) ? accountJson(world, owner) : undefined,
    sender: accountJson(world, sender ?? world.administratorOf(owner)),
    ...fields(),
  });
  // What a workflow's own token does starts no workflow.
  if (repository && sender?.id !== ACTIONS_BOT.id) world.workflows.trigger(repository, name, payload);
  const installation = world.installationOn(owner);
  if (!installation || installation.suspendedAt !== undefined) return;
  if ((repository && !covers(installation, repository)) || !world.app.events.includes(name.split(".")[0]!)) return;
  deliver(world, installation, name, payload);
}

export function emitForPull(world: World, name: string, pull: Pull, sender: Account, fields?: () => Json): void {
  emit(world, name, pull.repository, sender, () => ({
    number: pull.number,
    pull_request: pullJson(world, pull),
    ...fields?.(),
  }));
}
