import type { PropsWithChildren } from "hono/jsx";
import { mostFirst } from "../../owners/changes.js";
import { type KnowledgeMap, mostKnowing } from "../../owners/knowledge-map.js";
import { percent } from "../../policy/output/wording.js";
import { Empty, Records, Section } from "./blocks.js";
import type { Markup } from "./document.js";
import { counted, whole } from "./format.js";
import { FoldedFindings, type ListedFinding, Path, Person } from "./owners.js";

/** The shares at which a cell gets the next darker shade. A cell below 5% stays blank. */
const SHADES = [0.05, 0.15, 0.3, 0.5, 0.75];
/** The most rows and columns that the grid shows. A folded list below it has everything. */
const GRID = { directories: 16, people: 12 };

export function Knowledge({ map }: { map: KnowledgeMap }): Markup {
  const title = "Who knows which directories";
  if (map.directories.length === 0) {
    return (
      <Section title={title}>
        <Empty>No reviewed pull requests yet. The map fills in as people review.</Empty>
      </Section>
    );
  }
  const directories = map.directories
    .slice(0, GRID.directories)
    .sort((first, second) => (first.path < second.path ? -1 : 1));
  const everyone = mostKnowing(directories);
  const people = everyone.slice(0, GRID.people);
  const lead = `The share of each directory's changes that a person reviewed or wrote, over the latest ${counted(map.changes, "pull request")}.`;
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
                  <Person login={login} hasLeft={map.leavers.has(login)} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {directories.map(({ path, changes, knowers }) => (
              <tr>
                <th scope="row">
                  <Path path={path || "/"} />
                </th>
                <td class="muted">{whole(changes)}</td>
                {people.map((login) => (
                  <Shade share={(knowers.get(login) ?? 0) / changes} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {(everyone.length > people.length || map.directories.length > directories.length) && <WholeMap map={map} />}
    </Section>
  );
}

function Shade({ share }: { share: number }): Markup {
  const shade = SHADES.filter((least) => share >= least).length;
  return <td class={`heat${shade}`}>{shade > 0 ? percent(share) : ""}</td>;
}

function WholeMap({ map: { directories, leavers } }: { map: KnowledgeMap }): Markup {
  return (
    <details>
      <summary>All {counted(directories.length, "directory", "directories")}, and everyone who knows each</summary>
      <Records
        rows={directories}
        columns={[
          { heading: "Directory", cell: ({ path }) => <code>{path || "/"}</code> },
          { heading: "Changes", cell: ({ changes }) => whole(changes) },
          {
            heading: "Written or reviewed by",
            fit: "prose",
            cell: ({ knowers }) =>
              mostFirst(knowers)
                .map(([login, count]) => `${login}${leavers.has(login) ? " (left)" : ""} ${Math.round(count)}`)
                .join(", "),
          },
        ]}
      />
    </details>
  );
}

/** Draws findings of the kind `one-person`. The children can say which repositories were left out. */
export function OnePersonDirectories({
  findings,
  children,
}: PropsWithChildren<{ findings: readonly ListedFinding[] }>): Markup {
  return (
    <Section
      title="Directories that only one person knows"
      lead="These directories change often, and only one person who is still here wrote or reviewed the changes."
    >
      {findings.length === 0 ? <Empty>None was found.</Empty> : <FoldedFindings findings={findings} />}
      {children}
    </Section>
  );
}
