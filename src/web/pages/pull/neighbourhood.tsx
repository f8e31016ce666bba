// The drawing of the earlier pull requests that the ranker found similar, and of the people who worked on them.
import { dot, link, type PlotOptions, text } from "@observablehq/plot";
import { frequencies } from "../../../backtest/frequencies.js";
import { isPerson } from "../../../history/people.js";
import type { Login } from "../../../history/types.js";
import { percent } from "../../../policy/output/wording.js";
import type { Decision } from "../../../policy/types.js";
import type { LinkedPull, LinkRole } from "../../../store/dashboard/decisions.js";
import type { Repository } from "../../../store/repositories.js";
import { Empty, Records, Section } from "../../components/blocks.js";
import { Chart, colourScale, type Series } from "../../components/chart.js";
import type { Markup } from "../../components/document.js";
import { counted, onLines, shorten } from "../../components/format.js";
import { REFERENCE_COLOUR, SERIES_COLOURS } from "../../components/stylesheet.js";
import { pullUrl } from "../page.js";

interface NeighbourhoodProps {
  number: number;
  neighbours: LinkedPull[];
  decision: Decision;
  repository: Repository;
}

const MOST_PEOPLE = 10;
const ROW_HEIGHT = 42;
const SIMILAR = "similar";
/** If a person had several roles on a pull request, their line has the colour of the first one in this list. */
const ROLES: LinkRole[] = ["reviewed", "wrote", "commented"];
const LEGEND: Series[] = [
  { label: SIMILAR, colour: REFERENCE_COLOUR },
  ...ROLES.map((label, position) => ({ label, colour: SERIES_COLOURS[position]! })),
];

export function Neighbourhood(props: NeighbourhoodProps): Markup {
  const { number, neighbours, repository } = props;
  const title = "The hypergraph around it";
  if (neighbours.length === 0) {
    return (
      <Section title={title}>
        <Empty>The ranker linked no earlier pull request to this one as similar.</Empty>
      </Section>
    );
  }
  const named = ({ members }: LinkedPull, role: LinkRole): string =>
    members.flatMap((member) => (member.role === role ? member.login : [])).join(", ");
  return (
    <Section
      title={title}
      lead="These are the earlier pull requests that are most like this one. The people who worked on them rank higher."
    >
      <Chart
        description={`#${number}, joined to ${counted(neighbours.length, "similar pull request")} and their people. The table below has the same links.`}
        legend={LEGEND}
        options={(width, isNarrow) => picture(props, width, isNarrow)}
        caption="The picks and their links are drawn in bold. The thicker a grey line, the more alike the two pull requests are in files, directories, title and author."
      />
      <details>
        <summary>As a table</summary>
        <Records
          rows={neighbours}
          columns={[
            {
              heading: "Pull request",
              cell: ({ number, title }) => [<a href={pullUrl(repository, number)}>#{number}</a>, " ", title],
            },
            { heading: "Similarity", cell: ({ similarity }) => percent(similarity) },
            { heading: "Reviewed by", cell: (neighbour) => named(neighbour, "reviewed") },
            { heading: "Written by", cell: (neighbour) => named(neighbour, "wrote") },
            { heading: "Commented on by", cell: (neighbour) => named(neighbour, "commented") },
          ]}
        />
      </details>
    </Section>
  );
}

/** Returns up to 10 people in ranking order: the picks, and whoever has the most links to the similar pull requests. */
function peopleToDraw({ neighbours, decision }: NeighbourhoodProps): Login[] {
  const linked = frequencies(neighbours.flatMap(({ members }) => members.map(({ login }) => login)).filter(isPerson));
  const drawn = [...new Set([...decision.picks.map(({ login }) => login), ...linked.keys()])].slice(0, MOST_PEOPLE);
  return [
    ...new Set([...decision.candidates.map(({ login }) => login).filter((login) => drawn.includes(login)), ...drawn]),
  ];
}

/**
 * Lays out three columns: this pull request, the similar ones, and their people. Horizontal positions are in pixels.
 */
function picture(props: NeighbourhoodProps, width: number, isNarrow: boolean): PlotOptions {
  const { number, neighbours, decision } = props;
  const columns = isNarrow
    ? { own: 14, enter: 62, leave: 128, people: 236 }
    : { own: 30, enter: 160, leave: 550, people: 850 };
  const rowOf = (position: number, rows: readonly unknown[]): number => (position + 0.5) / rows.length;
  const pulls = neighbours.map((neighbour, position) => ({ ...neighbour, y: rowOf(position, neighbours) }));
  const people = peopleToDraw(props).map((login, position, all) => ({
    login,
    y: rowOf(position, all),
    picked: decision.picks.some((pick) => pick.login === login),
  }));
  const edges = pulls.flatMap((pull) =>
    people.flatMap(({ login, y, picked }) => {
      const role = ROLES.find((role) => pull.members.some((member) => member.login === login && member.role === role));
      return role ? { role, picked, from: pull.y, to: y } : [];
    }),
  );
  const closest = neighbours[0]!.similarity;
  const label = { textAnchor: "start", fill: "var(--text)", fontSize: isNarrow ? 12 : 13 } as const;
  const personLabel = {
    ...label,
    x: columns.people + 13,
    y: "y",
    text: ({ login }: { login: Login }) => onLines(login, isNarrow ? 13 : 22),
  };
  return {
    height: ROW_HEIGHT * Math.max(2, pulls.length, people.length),
    margin: 0,
    x: { axis: null, domain: [0, width] },
    y: { axis: null, domain: [1, 0] },
    r: { type: "identity" },
    color: colourScale(LEGEND),
    marks: [
      link(pulls, {
        x1: columns.own,
        y1: 0.5,
        x2: columns.enter,
        y2: "y",
        curve: "bump-x",
        stroke: REFERENCE_COLOUR,
        strokeOpacity: 0.6,
        strokeWidth: ({ similarity }) => 0.5 + (3 * similarity) / closest,
      }),
      ...[false, true].map((picked) =>
        link(
          edges.filter((edge) => edge.picked === picked),
          {
            x1: columns.leave,
            y1: "from",
            x2: columns.people,
            y2: "to",
            curve: "bump-x",
            stroke: "role",
            strokeWidth: picked ? 2.25 : 1.25,
            strokeOpacity: picked ? 0.95 : 0.5,
          },
        ),
      ),
      link(pulls, {
        x1: columns.enter + 13,
        x2: columns.leave - 13,
        y1: "y",
        y2: "y",
        stroke: "var(--wash)",
        strokeWidth: 28,
        strokeLinecap: "round",
      }),
      text(pulls, {
        ...label,
        x: columns.enter + 10,
        y: "y",
        text: (pull) =>
          isNarrow ? `#${pull.number}` : shorten(`#${pull.number}  ${pull.title.replace(/\s+/g, " ")}`, 46),
      }),
      dot([number], { x: columns.own, y: 0.5, r: 9, fill: "var(--text)" }),
      isNarrow
        ? null
        : text([`#${number}`], { ...label, x: columns.own, y: 0.5, dy: -22, textAnchor: "middle", fontWeight: 700 }),
      dot(people, {
        x: columns.people,
        y: "y",
        r: ({ picked }) => (picked ? 7 : 4.5),
        fill: "var(--card)",
        stroke: "var(--text)",
      }),
      dot(
        people.filter(({ picked }) => picked),
        { x: columns.people, y: "y", r: 7, fill: "var(--text)" },
      ),
      text(
        people.filter(({ picked }) => !picked),
        personLabel,
      ),
      text(
        people.filter(({ picked }) => picked),
        { ...personLabel, fontWeight: 700 },
      ),
    ],
  };
}
