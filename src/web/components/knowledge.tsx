import { DEPENDENCE, type Dependence, type Knowledge, TOP_LEVEL } from "../../backtest/knowledge.js";
import { percent } from "../../policy/output/wording.js";
import { Empty, Meter, Records, Section } from "./blocks.js";
import type { Markup } from "./document.js";
import { counted, whole } from "./format.js";

/** The least share for each shade after the palest. */
const SHADES = [0.05, 0.15, 0.3, 0.5, 0.75];
const MOST_DEPENDENCES = 12;

function Directory({ path }: { path: string }): Markup {
  if (path === TOP_LEVEL) return <i>top-level files</i>;
  return <code>{path.split(/(?<=\/)/).map((part) => [part, <wbr />])}</code>;
}

export function KnowledgeMap({ knowledge }: { knowledge: Knowledge }): Markup {
  const { changes, directories, people } = knowledge;
  const title = "Who knows which directories";
  if (directories.length === 0) {
    return (
      <Section title={title}>
        <Empty>No reviewed pull requests yet. The map fills in as people review.</Empty>
      </Section>
    );
  }
  const lead = `The share of each directory's changes that a person reviewed or wrote, over ${counted(changes, "reviewed pull request")}.`;
  return (
    <Section title={title} lead={lead}>
      {/* biome-ignore lint/a11y/useSemanticElements: the group only lets a keyboard scroll the table. */}
      <div class="scroll" role="group" aria-label="Directories by people" tabindex={0}>
        <table class="map">
          <thead>
            <tr>
              <th scope="col">Directory</th>
              <th scope="col">Changes</th>
              {people.map((login) => (
                <th scope="col">
                  <bdi>{login}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {directories.map(({ path, changes, familiarity }) => (
              <tr>
                <th scope="row">
                  <Directory path={path} />
                </th>
                <td class="muted">{whole(changes)}</td>
                {people.map((login) => (
                  <Shade share={(familiarity.get(login) ?? 0) / changes} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

function Shade({ share }: { share: number }): Markup {
  const shade = SHADES.filter((least) => share >= least).length;
  return <td class={`heat${shade}`}>{shade > 0 ? percent(share) : ""}</td>;
}

/** In a list that spans repositories, each names its own. */
export type ListedDependence = Dependence & { repository?: { name: string; href: string } };

export function Dependences({
  knowledge: { dependences },
}: {
  knowledge: { dependences: ListedDependence[] };
}): Markup {
  const lead = `One person was the only reviewer of at least ${percent(DEPENDENCE.share)} of the changes, in a directory with ${DEPENDENCE.fewestChanges} or more.`;
  const unlisted = dependences.length - MOST_DEPENDENCES;
  return (
    <Section title="Directories that depend on one reviewer" lead={lead}>
      {dependences.length === 0 ? (
        <Empty>No directory depends on one reviewer.</Empty>
      ) : (
        <Records
          rows={dependences.slice(0, MOST_DEPENDENCES)}
          columns={[
            {
              heading: "Directory",
              cell: ({ path, repository }) => [
                repository && [<a href={repository.href}>{repository.name}</a>, " "],
                <Directory path={path} />,
              ],
            },
            { heading: "Reviewer", cell: ({ reviewer }) => reviewer },
            {
              heading: "Reviewed alone",
              fit: "tight",
              cell: ({ alone, changes }) => [<Meter share={alone / changes} />, `${whole(alone)} of ${whole(changes)}`],
            },
          ]}
        />
      )}
      {unlisted > 0 && <p class="muted small">And {whole(unlisted)} more, with fewer changes.</p>}
    </Section>
  );
}
