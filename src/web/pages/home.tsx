import { listConfigStates } from "../../store/dashboard/health.js";
import { Empty, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { Frame } from "./frame.js";
import { RepositoryTable } from "./health.js";
import { ownerPath, type PageRequest } from "./page.js";

const UNAVAILABLE = {
  refused: "GitHub would not list its repositories. If it uses single sign-on, sign in there, then sign in here again.",
  "not-read-yet": "the app is installed, and has not read its repositories yet. Reload in a moment.",
};

export async function homePage(request: PageRequest): Promise<Markup> {
  const { services, site, viewer } = request;
  const ids = viewer.owners.flatMap(({ repositories }) => repositories.map(({ id }) => id));
  const configs = await listConfigStates(services.database.sql, ids);
  return (
    <Frame request={request} title="Your repositories">
      <h1>Your repositories</h1>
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
              <a href={ownerPath(site, owner)}>Open reviews, absences and failures in {owner.login}</a>
            ) : (
              "You are an outside collaborator here."
            )
          }
        >
          <RepositoryTable site={site} repositories={owner.repositories} configs={configs} />
        </Section>
      ))}
    </Frame>
  );
}
