import { seededRandom } from "../../../stand-in/state/chance.js";
import { configured, newOrganisation, pathOf } from "./scenes.js";

const DEVELOPERS = Array.from({ length: 14 }, (_, position) => `dev${position}`);
const GUARDS = ["guard1", "guard2", "guard3"];
// Few enough that every place can always be filled.
const MOST_AWAY = 4;
const MOST_DECLINES = 3;

/** An organisation whose reviewers decline and go away, and whose pushes bring in a team. Nobody ever reviews. */
export function changingTeam(github, seed) {
  const config = configured(
    `pool: [${DEVELOPERS}]\nrules: [{ paths: [auth/], reviewers: [guards] }]\nteams: { guards: [${GUARDS}] }`,
  );
  const { owner, repository } = newOrganisation(github, Date.now(), { pulls: 56, people: DEVELOPERS, ...config });
  for (const guard of GUARDS) repository.addCollaborator(guard, "write");
  const random = seededRandom(seed);
  const oneOf = (items) => items[Math.floor(random() * items.length)];
  const pulls = [];
  const away = new Set();
  const guarded = new Set();
  const declines = [];
  const developersOn = (pull) => pull.requested.filter((login) => DEVELOPERS.includes(login));

  const decline = (how) => (pull, login) => {
    if (declines.filter((each) => each.pull === pull).length >= MOST_DECLINES) return;
    declines.push({ pull, login });
    how(pull, login);
  };
  const actions = [
    decline((pull, login) => pull.removeOwnRequest(login)),
    decline((pull, login) => pull.comment(login, "/suggest-reviewers decline")),
    (pull, login) => away.size < MOST_AWAY && away.add(login) && pull.comment(login, "/suggest-reviewers away"),
    (pull) => guarded.add(pull.push({ files: ["auth/login.ts"] }) && pull),
  ];

  return {
    owner,
    /** Opens a pull request, and does each thing once to others that have their reviewers. */
    act() {
      for (const action of actions) {
        const pull = oneOf(pulls.filter((each) => each.appComments.length > 0 && developersOn(each).length === 2));
        if (pull) action(pull, oneOf(developersOn(pull)));
      }
      pulls.push(repository.openPull({ author: oneOf(DEVELOPERS), files: [pathOf(pulls.length)] }));
    },
    counts: () => ({ declines: declines.length, wentAway: away.size, teamsBroughtIn: guarded.size }),
    /** Whatever was left undone, or done twice. */
    faults() {
      return pulls.flatMap((pull) => {
        const pinged = github.notifications
          .filter((ping) => ping.repository === repository.fullName && ping.number === pull.number)
          .map(({ to }) => to);
        const markers = pull.appComments.map(({ body }) => body.split("\n")[0]);
        const gone = [...away, ...declines.filter((each) => each.pull === pull).map(({ login }) => login)];
        const checks = {
          "someone was pinged twice": new Set(pinged).size === pinged.length,
          "a comment was doubled": new Set(markers).size === markers.length,
          // If a developer leaves just as a push brings in the team, its member fills both places.
          "it has too few reviewers": pull.requested.length >= 2,
          "it has more than two developers": developersOn(pull).length <= 2,
          "its team has not one person": pinged.filter((login) => GUARDS.includes(login)).length === +guarded.has(pull),
          "someone who left is still asked": !pull.requested.some((login) => gone.includes(login)),
          "someone was replaced without cause": pinged.every((to) => pull.requested.includes(to) || gone.includes(to)),
        };
        const state = `pinged ${pinged}; requested ${pull.requested}; gone ${gone}`;
        return Object.keys(checks).flatMap((fault) => (checks[fault] ? [] : [`#${pull.number}: ${fault} (${state})`]));
      });
    },
  };
}
