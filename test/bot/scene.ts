import { afterEach, beforeEach, expect } from "vitest";
import { job } from "../../src/bot/job-catalogue.js";
import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { listDecisions } from "../../src/store/decisions.js";
import { START, useRig } from "../support/rig.js";

export const CONFIG = ".github/reviewgraph.yml";

/** Twelve merged changes to `files`. Each person reviewed the latest so many of them. */
export function changes(files, reviewsBy, fields = {}) {
  return Array.from({ length: 12 }, (_, age) => {
    const createdAt = START - (age + 1) * 2 * DAY;
    const reviewers = Object.keys(reviewsBy).filter((login) => age < reviewsBy[login]);
    return {
      author: "ana",
      createdAt,
      closedAt: createdAt + 3 * HOUR,
      merged: true,
      files,
      laterFiles: [],
      commits: [],
      comments: [],
      reviewComments: [],
      reviews: reviewers.map((by) => ({ by, at: createdAt + HOUR, state: "approved" })),
      ...fields,
    };
  });
}

/** Oldest first. */
export const numbered = (pulls) =>
  pulls
    .toSorted((one, other) => one.createdAt - other.createdAt)
    .map((pull, index) => ({ ...pull, number: index + 1 }));

/** Whatever the ranker's weights, the order for api/a.ts is bob, cy, dee, fay. */
export const USUAL_HISTORY = changes(["api/a.ts"], { bob: 12, cy: 7, dee: 3, fay: 1 });
export const WRITERS = ["ana", "bob", "cy", "dee", "fay"];

/**
 * One app for a test file, and a builder of fresh organisations on it. Each test starts at `START`, and fails if the bot
 * has mentioned anyone. Accounts are shared, so a test that renames someone or marks them busy brings its own.
 */
export function useScenes(rigOptions = {}) {
  const rig = useRig(rigOptions);
  let organisations = 0;
  beforeEach(() => {
    rig().clock.now = START;
  });
  afterEach(() => {
    expect(
      rig()
        .github.notifications.splice(0)
        .filter(({ kind }) => kind === "mention"),
    ).toEqual([]);
  });
  return (options = {}) => buildScene(rig(), `acme${++organisations}`, options);
}

/** In `config`, `defaults` and `files`, ORG stands for the organisation's name. */
async function buildScene(rig, owner, options) {
  const { github, clock } = rig;
  const { teams = {}, defaults, privateDefaults = false } = options;
  const spelled = (files) =>
    Object.fromEntries(Object.entries<string>(files).map(([path, text]) => [path, text.replaceAll("ORG", owner)]));
  const addRepository = (name, { config, files = {}, history = USUAL_HISTORY, people = WRITERS, ...rest } = {}) => {
    const repository = github.createRepository(`${owner}/${name}`, {
      private: rest.private,
      collaborators: people,
      files: spelled({ ...files, ...(config !== undefined && { [CONFIG]: config }) }),
    });
    github.importHistory(repository, numbered(history));
    return repository;
  };

  const organisation = github.createOrganization(owner, { members: WRITERS, basePermission: "none" });
  const repository = addRepository("api", options);
  const others = Object.fromEntries(
    Object.entries(options.others ?? {}).map(([name, settings]) => [name, addRepository(name, settings)]),
  );
  const defaultsRepository =
    defaults && addRepository(".github", { files: defaults, history: [], private: privateDefaults });
  for (const [slug, { access = true, ...team }] of Object.entries(teams)) {
    organisation.createTeam(slug, { ...team, repositories: access ? { [repository.fullName]: "write" } : {} });
  }
  options.before?.(repository);
  const installation = github.install(owner);

  /** Waits for the bot, and lets a minute pass. */
  const settle = async () => {
    await rig.settled();
    clock.now += MINUTE;
  };
  await settle();
  const { services } = rig.app;
  return {
    github,
    clock,
    services,
    appUrl: rig.app.url,
    installation,
    owner,
    organisation,
    repository,
    others,
    defaultsRepository,
    settle,
    async open(fields = {}, where = repository) {
      const pull = where.openPull({ author: "ana", files: ["api/a.ts"], ...fields });
      await settle();
      return pull;
    },
    /** Comments, and returns the reactions to it and whatever the bot wrote or rewrote because of it. */
    async say(pull, by, text) {
      const before = new Map(pull.appComments.map(({ id, body }) => [id, body]));
      const comment = pull.comment(by, text);
      await settle();
      const written = pull.appComments.filter(({ id, body }) => before.get(id) !== body);
      return { comment, reactions: comment.reactions, reply: written.map(({ body }) => body).join("\n") };
    },
    /** Everyone whom the bot has asked to review, in order, once for each time. */
    pinged: (pull) =>
      github.notifications
        .filter((ping) => ping.repository === `${owner}/${pull.state.repository.name}` && ping.number === pull.number)
        .filter(({ by }) => by.endsWith("[bot]"))
        .map(({ to }) => to),
    decisions: (pull) => listDecisions(services.database.sql, { repositoryId: repository.id, number: pull.number }),
    /** The periodic look at GitHub, for this organisation alone. */
    async catchUp() {
      await services.queue.add(job("installation", { installationId: installation.id, afterDowntime: true }));
      await settle();
    },
  };
}

/** The logins in a reply's table, from the top. */
export const rowsOf = (reply) => Array.from(reply.matchAll(/^\| \d+ \| `([^`]+)`/gm), (match) => match[1]);
