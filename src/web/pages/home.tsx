import { listConfigStates } from "../../store/dashboard/health.js";
import { findTrouble } from "../../store/trouble.js";
import { Empty, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { Frame } from "./frame.js";
import { RepositoryTable, Troubles } from "./health.js";
import { readQueueOf } from "./open-work.js";
import { absencesPath, ownerPath, type PageRequest } from "./page.js";
import { Reviews } from "./waiting.js";

const UNAVAILABLE = {
  suspended: "the app is installed but suspended, so it asks nobody. An owner can unsuspend it in GitHub's settings.",
  refused: "GitHub would not list its repositories. If it uses single sign-on, sign in there, then sign in here again.",
  "not-read-yet": "the app is installed, and has not read its repositories yet. Reload in a moment.",
};

export async function homePage(request: PageRequest): Promise<Markup> {
  const { services, site, viewer } = request;
  const { sql } = services.database;
  const repositories = viewer.owners.flatMap((owner) => owner.repositories);
  const ids = repositories.map(({ id }) => id);
  const [configs, trouble, reviews] = await Promise.all([
    listConfigStates(sql, ids),
    findTrouble(sql, ids),
    readQueueOf(services, repositories, viewer.login),
  ]);
  return (
    <Frame request={request} title="Home">
      <header>
        <h1>Your reviews and repositories</h1>
        <nav class="row" aria-label="Organisations">
          {viewer.owners
            .filter(({ isMember }) => isMember)
            .map((owner) => (
              <a href={ownerPath(site, owner)}>{owner.login}</a>
            ))}
        </nav>
      </header>
      {ids.length > 0 && [
        <Troubles trouble={trouble} />,
        <Reviews request={request} queue={reviews} title="Your reviews" />,
      ]}
      {viewer.unavailable.map(({ login, reason }) => (
        <p class="alert">
          <b>{login}</b>: {UNAVAILABLE[reason]}
        </p>
      ))}
      {viewer.owners.length + viewer.unavailable.length === 0 && (
        <Empty>
          Reviewgraph is not installed on any repository that you can write to, or can read as a member of its
          organisation.
        </Empty>
      )}
      {viewer.owners.map((owner) => (
        <Section
          title={owner.login}
          lead={
            owner.isMember ? (
              <a href={ownerPath(site, owner)}>What is waiting, who is busy and who is away in {owner.login}</a>
            ) : (
              "You are an outside collaborator here."
            )
          }
        >
          <RepositoryTable site={site} owner={owner} configs={configs} />
          <a class="small" href={absencesPath(site, owner)}>
            Book or cancel your absences in {owner.login}
          </a>
        </Section>
      ))}
    </Frame>
  );
}
