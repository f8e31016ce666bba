// The `owners` command: reads its source, audits each repository, and writes what the options ask for.

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { lastChangeAt } from "../../../history/as-of.js";
import { InputError } from "../../../history/input-error.js";
import { nameKey } from "../../../history/people.js";
import { replaceFile } from "../../../history/replace-file.js";
import type { Time } from "../../../history/time.js";
import type { Login, PullRequest } from "../../../history/types.js";
import { auditOwners, type NamedAudit } from "../../../owners/audit.js";
import { correctCodeowners } from "../../../owners/correct.js";
import { draftLines, draftText } from "../../../owners/draft.js";
import { Survey } from "../../../owners/survey.js";
import { likelyMeant } from "../../../policy/config/problems.js";
import type { Team } from "../../../policy/types.js";
import { checkOutputs } from "../../check-outputs.js";
import { note } from "../../printable.js";
import { readGivenSettings, readSource } from "../../read-source.js";
import { type GivenSettings, isOnGitHub, ownerNamed } from "../../source.js";
import type { NamedFacts } from "./github.js";
import type { OwnersOptions } from "./options.js";
import { auditObject, auditText, diffText, ownerObject, ownerText } from "./output.js";

export async function ownersCommand(typed: string | undefined, options: OwnersOptions): Promise<void> {
  const owner = ownerNamed(typed);
  if (owner) return runOnOwner(owner, options);
  const { write, report } = options;
  const logins = typedLogins(options.without);
  const codeowners = options.codeowners ?? localCodeowners(write);
  // Correcting a CODEOWNERS file in place is the usual case, so only the report may not replace it.
  const inputs = { "the history file itself": typed, "the --config file": options.config };
  await checkOutputs({ "the --write file too": write, "the --report file too": report }, inputs);
  await checkOutputs({ "the --report file": report }, { "the --codeowners file": codeowners });
  const given = await readGivenSettings({ codeowners, config: options.config });
  const source = isOnGitHub(typed)
    ? await (await import("./github.js")).readRepository(typed, given, { to: options.to, codeowners })
    : await readFileFacts(typed!, given, options.to);

  const survey = new Survey(source.facts);
  const leavers = logins?.map((login) => findLeaver(survey, login));
  const audit = audited(source, survey, leavers);
  const before = source.facts.codeowners?.text ?? "";
  const after = write === undefined ? undefined : fileToWrite(survey, audit);
  if (write !== undefined) await replaceFile(write, after!);
  await writeReport(report, source.name, [audit], []);
  if (options.json) return console.log(JSON.stringify(auditObject(audit), undefined, 2));
  console.log(auditText(audit, { isWritten: write !== undefined }));
  if (write !== undefined) console.log(`\n${await diffText(write, before, after!, audit)}`);
}

/**
 * Returns the `--write` path if it is an existing CODEOWNERS file. That file may hold edits that GitHub has not seen,
 * so it is the one to correct.
 */
function localCodeowners(write: string | undefined): string | undefined {
  if (write === undefined || basename(write) !== "CODEOWNERS" || !existsSync(write)) return undefined;
  note(`${write} exists, so that is the file which is checked and corrected.`);
  return write;
}

async function runOnOwner(owner: string, options: OwnersOptions): Promise<void> {
  const single = (["write", "codeowners"] as const).find((option) => options[option] !== undefined);
  if (single) throw new InputError(`--${single} is for one repository. Name it as ${owner}/REPO.`);
  await checkOutputs({ "the --report file": options.report }, { "the --config file": options.config });
  const given = await readGivenSettings(options);
  const logins = typedLogins(options.without);
  const unseen = new Set(logins);
  const audits: NamedAudit[] = [];
  const leftOut: string[] = [];
  for await (const source of (await import("./github.js")).readOwner(owner, given, options.to)) {
    if ("problem" in source) {
      leftOut.push(`${source.name} is left out. ${source.problem.replaceAll("\n", " ")}`);
      continue;
    }
    const survey = new Survey(source.facts);
    for (const known of everyoneIn(survey)) unseen.delete(nameKey(known));
    audits.push(
      audited(
        source,
        survey,
        logins?.map((login) => survey.roster.spell(login)),
      ),
    );
  }
  if (audits.length === 0) {
    const problem = `${owner} has no repository that the token can read and that had a pull request in the year.`;
    throw new InputError([problem, ...leftOut].join("\n"));
  }
  if (unseen.size > 0) throw new InputError(`Nobody called ${[...unseen][0]} has a part in ${owner}'s repositories.`);
  const costOf = ({ findings }: NamedAudit): number => findings.reduce((sum, { cost }) => sum + cost + 1, 0);
  audits.sort((first, second) => costOf(second) - costOf(first));
  await writeReport(options.report, owner, audits, leftOut);
  console.log(options.json ? JSON.stringify(ownerObject(audits, leftOut), undefined, 2) : ownerText(audits, leftOut));
}

function audited({ name, notes }: NamedFacts, survey: Survey, leavers?: Login[]): NamedAudit {
  const audit = auditOwners(survey, leavers);
  return { ...audit, name, notes: [...audit.notes, ...notes] };
}

/**
 * Reads the facts from a history file. They are as of its last event, however long ago that was, or as of `to` if
 * earlier.
 */
async function readFileFacts(path: string, given: GivenSettings, to: Time = Infinity): Promise<NamedFacts> {
  const { pulls, settings } = await readSource(path, given);
  const at = Math.min(to, 1 + pulls.reduce((latest, pull) => Math.max(latest, lastChangeAt(pull)), 0));
  const directory = { teams: teamsIn(pulls.filter(({ createdAt }) => createdAt < at)) };
  const { config, codeowners } = settings;
  return { name: basename(path), facts: { at, pulls, config, codeowners, directory }, notes: [] };
}

/** Returns the teams as the history file's `people` fields last gave them. */
function teamsIn(pulls: readonly PullRequest[]): Team[] {
  const teams = new Map<string, Team>();
  for (const [login, profile] of new Map(pulls.flatMap(({ people }) => (people ? Object.entries(people) : [])))) {
    for (const slug of profile.teams ?? []) {
      if (!teams.has(slug)) teams.set(slug, { slug, members: [], secret: false, canWrite: true });
      teams.get(slug)!.members.push(login);
    }
  }
  return [...teams.values()];
}

function typedLogins(typed: readonly string[] | undefined): string[] | undefined {
  const logins = typed && [...new Set(typed.flatMap((each) => each.split(",").map(nameKey)))].filter(Boolean);
  const stray = logins?.find((login) => /[/.]/.test(login));
  if (stray) throw new InputError(`--without takes logins, and ${stray} is not one. Put SOURCE before the option.`);
  if (logins?.length === 0) throw new InputError("--without needs a login.");
  return logins;
}

function everyoneIn({ roster, lines, facts }: Survey): Login[] {
  const owners = lines.flatMap((line) => line.owners.map(({ name }) => name));
  return [...new Set([...roster.lastSeen.keys(), ...(facts.directory.access?.keys() ?? []), ...owners])];
}

/**
 * Returns the login's usual spelling. Throws for an unknown one, since a typo would otherwise get "nothing is lost".
 */
function findLeaver(survey: Survey, key: string): Login {
  const known = everyoneIn(survey).filter((name) => !name.includes("/"));
  if (known.some((login) => nameKey(login) === key)) return survey.roster.spell(key);
  const meant = likelyMeant(key, known);
  const hint = meant ? ` Did you mean ${meant}?` : "";
  throw new InputError(`Nobody called ${key} wrote or reviewed here in the year, or is a code owner.${hint}`);
}

function fileToWrite(survey: Survey, { findings, without }: NamedAudit): string {
  const { codeowners } = survey.facts;
  if (codeowners?.refusal) throw new InputError(codeowners.refusal);
  if (codeowners?.text.trim()) return correctCodeowners(survey, findings, { keepsOwners: without !== undefined });
  const lines = draftLines(survey, without);
  if (lines.length > 0) return draftText(lines);
  throw new InputError("There is nothing to draft a file from: nobody who is still here reviewed in the year.");
}

async function writeReport(
  path: string | undefined,
  name: string,
  audits: NamedAudit[],
  notes: string[],
): Promise<void> {
  if (path === undefined) return;
  const { renderOwnersReport } = await import("../../../web/components/owners.js");
  await replaceFile(path, renderOwnersReport(name, audits, notes));
}
