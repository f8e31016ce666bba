import type { Activity, Login, PullRequest } from "./types.js";

/** The login that stands for every deleted account. */
export const GHOST: Login = "ghost";

// "ci-bot" and "ciBot" match, but the surname "talbot" does not. "jenkins" also ends real names, so those are listed.
const AUTOMATION_SUFFIX = /\[bot\]$|[-_][bB]ot$|[a-z0-9]Bot$/;
const AUTOMATION_NAMES = new Set([
  "copilot",
  "copilot-pull-request-reviewer",
  "jenkins",
  "jenkins4xbmc",
  "scala-jenkins",
  "web-flow",
]);

/** Whether the login is a GitHub App's. This is certain, whereas `isBot` also guesses from the look of a name. */
export function isApp(login: Login): boolean {
  return login.endsWith("[bot]");
}

/** `gh` prints the app `dependabot[bot]` as `app/dependabot`. Any other name is returned as it is. */
export function asAppLogin(name: string): Login {
  return name.replace(/^app\/(.+?)(\[bot\])?$/, "$1[bot]");
}

export function isBot(login: Login): boolean {
  return AUTOMATION_SUFFIX.test(login) || AUTOMATION_NAMES.has(login.toLowerCase());
}

export function isPerson(login: Login): boolean {
  return login !== GHOST && !isBot(login);
}

/** Whoever the config names as a reviewer is a person, also with a login such as `jean-bot`. */
export function isPersonIn({ namedPeople }: Pick<PullRequest, "namedPeople">, login: Login): boolean {
  return isPerson(login) || (namedPeople?.includes(nameKey(login)) ?? false);
}

/** Marks the logins that the config names as people. Call it before `cleanPull`, which drops whatever bots did. */
export function withNamedPeople<Pull extends PullRequest>(pull: Pull, namedPeople: readonly string[]): Pull {
  return namedPeople.length > 0 ? { ...pull, namedPeople } : pull;
}

/** Returns a typed login or team name in the form for comparing: " @Ana" becomes "ana". */
export function nameKey(name: string): string {
  return name.trim().replace(/^@/, "").toLowerCase();
}

export function peopleIn(...eventLists: (readonly Activity[])[]): Set<Login> {
  const people = new Set<Login>();
  for (const events of eventLists) for (const event of events) people.add(event.by);
  return people;
}
