// A made-up monorepo with each kind of fault planted in it, among things that only look like faults.
import { DAY, HOUR } from "../../src/history/time.js";

export const CODEOWNERS = `# Who owns what.

# The services
/api/v1/ @wes
/api/ @acme/backend
/billing/   @olga  # Money
/web/ @wes @wyn @idle
/infra/ @ivy @gone @reader @acme/hidden
/mobile/ @acme/viewers
/legacy/ @bob
*.md @bob
/docs/ @dot @wes
/quiet/ @idle
/deps/ @idle
/vault/ @val
/sandbox/
`;

export const summaryOf = ({ kind, line, path, owner, suggested }) =>
  `${kind} ${line} ${path} ${owner} ${suggested.toSorted()}`;

export const PLANTED = [
  "cannot-review 8 /infra/ acme/hidden ",
  "cannot-review 8 /infra/ gone ",
  "cannot-review 8 /infra/ reader ",
  "cannot-review 9 /mobile/ acme/viewers max,mia",
  "inactive 7 /web/ idle ",
  "no-files 10 /legacy/ null ",
  "one-person null vault/ val ana",
  "others-review 6 /billing/ olga acme/payments",
  "overridden 11 *.md null ",
  "overridden 4 /api/v1/ null ",
  "unowned null search/ null sam,sue",
];

const WRITERS = "ana bob cy olga pam pat pia wes wyn idle ivy max mia dot val sam sue".split(" ");
const SWEPT = Array.from({ length: 25 }, (_, position) => `quiet/part-${position}/a.ts`);

/** `count` changes in even steps over the last 280 days, with the reviewers taking turns. */
const series = (count: number, files: string[], author: string, reviewers: string[], lastDaysAgo = 2) =>
  Array.from({ length: count }, (_, position) => ({
    daysAgo: lastDaysAgo + Math.floor((position * (280 - lastDaysAgo)) / count),
    ...{ files, author, reviewer: reviewers[position % reviewers.length] },
  }));

const CHANGES = [
  ...series(24, ["api/v1/users.ts", "search/yarn.lock"], "ana", ["bob", "cy"]),
  ...series(28, ["billing/tax.ts"], "ana", ["pam", "pat", "pia", "pam", "pat", "pia", "olga"]),
  ...series(24, ["web/app.tsx"], "ana", ["wes", "wyn"]),
  ...series(12, ["infra/main.tf"], "ana", ["ivy"]),
  ...series(20, ["mobile/App.kt"], "ana", ["max", "mia"]),
  ...series(20, ["search/index.ts"], "ana", ["sam", "sue"]),
  // Val's only colleague in the vault has left.
  ...series(14, ["vault/keys.ts"], "gone", ["val"], 150),
  ...series(2, ["docs/guide.md"], "val", ["dot"]),
  // None of the rest is a fault: an owner who only writes, quiet directories, a bot, a codemod, generated files, a
  // directory that is unowned by choice, and one that has been deleted.
  ...series(14, ["docs/guide.md"], "dot", ["wes"]),
  ...series(4, ["quiet/notes.txt"], "ana", ["bob"]),
  ...series(4, ["tools/lint.sh"], "ana", ["bob"]),
  ...series(14, ["deps/versions.txt"], "renovate[bot]", ["bob"]),
  ...series(12, [...SWEPT, "vault/keys.ts", "tools/lint.sh"], "cy", ["bob"]),
  ...series(12, ["proto/user.pb.go"], "ana", ["bob"]),
  ...series(12, ["sandbox/try.ts"], "ana", ["bob"]),
];

export function monorepoHistory(end: number, changes = CHANGES) {
  return changes
    .toSorted((first, second) => second.daysAgo - first.daysAgo)
    .map(({ daysAgo, files, author, reviewer }, position) => {
      const createdAt = Math.floor(end / HOUR) * HOUR - daysAgo * DAY;
      return {
        ...{ number: position + 1, author, createdAt, closedAt: createdAt + 2 * HOUR, merged: true, files },
        ...{ laterFiles: [], commits: [], comments: [], reviewComments: [] },
        reviews: [{ by: reviewer, at: createdAt + HOUR, state: "approved" as const }],
      };
    });
}

export function createMonorepo(github, now: number, codeowners: string | null = CODEOWNERS) {
  const organisation = github.createOrganization("acme", { members: [...WRITERS, "reader"], basePermission: "none" });
  const files = Object.fromEntries(CHANGES.flatMap((change) => change.files.map((path) => [path, ""])));
  const repository = github.createRepository("acme/mono", {
    private: true,
    collaborators: { ...Object.fromEntries(WRITERS.map((login) => [login, "write"])), reader: "read" },
    files: { ...files, ...(codeowners !== null && { ".github/CODEOWNERS": codeowners }) },
  });
  const team = (slug: string, members: string[], access = "write", secret = false) =>
    organisation.createTeam(slug, { members, secret, repositories: { "acme/mono": access } });
  team("backend", ["bob", "cy"]);
  team("payments", ["pam", "pat", "pia"]);
  team("everyone", WRITERS);
  team("viewers", ["max", "mia"], "read");
  team("hidden", ["sam", "sue"], "write", true);
  const deleted = series(12, ["removed/old.ts"], "ana", ["bob"]);
  github.importHistory(repository, monorepoHistory(now, [...CHANGES, ...deleted]));
  return repository;
}
