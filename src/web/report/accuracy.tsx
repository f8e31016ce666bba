import { dot, line } from "@observablehq/plot";
import { marginOf } from "../../backtest/metrics.js";
import type { RankerResult, Rate } from "../../backtest/result.js";
import type { RankerName } from "../../ranking/ranker.js";
import { type Column, Meter, Records, Section } from "../components/blocks.js";
import { Chart, colourScale } from "../components/chart.js";
import type { Markup } from "../components/document.js";
import { REFERENCE_COLOUR, SERIES_COLOURS } from "../components/stylesheet.js";

const METHODS: Record<RankerName, string> = {
  blend: "learned from many signals",
  hypergraph: "MIRRec's hypergraph",
  "team-features": "ownership, teams and workload",
  hgrec: "a simpler hypergraph",
  cn: "who comments on the author's work",
  revfinder: "reviewers of similar paths",
  chrev: "review history of each file",
  "most-active": "whoever has reviewed most lately",
};

const RATES: [Rate, string][] = [
  ["top1", "Top 1"],
  ["top3", "Top 3"],
  ["top5", "Top 5"],
  ["pickHit", "A pick reviewed"],
];

const MONTH = new Intl.DateTimeFormat("en-GB", { month: "short", year: "numeric", timeZone: "UTC" });

export function Accuracy({ rankers }: { rankers: RankerResult[] }): Markup {
  const rateColumn = ([rate, heading]: [Rate, string]): Column<RankerResult> => ({
    heading,
    fit: "tight",
    cell: (ranker) => {
      if (rate === "pickHit" && ranker.overall.busiestPicked === null) return "–";
      const value = ranker.overall[rate];
      return [
        <Meter share={value / 100} plain={ranker !== rankers[0]} />,
        `${value.toFixed(1)}% `,
        <span class="muted small">±{marginOf(ranker.overall, rate).toFixed(1)}</span>,
      ];
    },
  });
  return (
    <Section
      title="Accuracy against the baselines"
      lead="How often a real reviewer was among a ranker's top one, three and five. The last column counts the people whom it would have picked under your present config, without the suggested settings. Margins are at 95% confidence."
    >
      <Records
        rows={rankers}
        columns={[
          { heading: "Ranker", cell: ({ label, ranker }) => [label, <div class="aside">{METHODS[ranker]}</div>] },
          ...RATES.map(rateColumn),
        ]}
      />
    </Section>
  );
}

export function AccuracyOverTime({ rankers }: { rankers: RankerResult[] }): Markup {
  const colours = [...SERIES_COLOURS, REFERENCE_COLOUR];
  const drawn = rankers.slice(0, colours.length);
  const legend = drawn.map(({ label }, position) => ({ label, colour: colours[position]! }));
  const [own = [], ...others] = drawn.map(({ label, months }) =>
    months.map(({ month, top3 }) => ({ label, month: new Date(month), top3 })),
  );
  const channels = { x: "month", y: "top3", z: "label", stroke: "label" };
  const ticks = (most: number): Date[] =>
    own.filter((_, position) => position % Math.ceil(own.length / most) === 0).map(({ month }) => month);
  return (
    <Section
      title="Accuracy over time"
      lead="A real reviewer in the top three, by the month in which pull requests opened."
    >
      <Chart
        description="Each ranker's top-three accuracy by month"
        legend={legend}
        options={(_width, isNarrow) => ({
          height: 260,
          marginLeft: 42,
          x: { type: "utc", inset: 12, ticks: ticks(isNarrow ? 3 : 12), tickFormat: MONTH.format, label: null },
          y: { domain: [0, 100], ticks: 5, tickFormat: (value) => `${value}%`, tickSize: 0, grid: true, label: null },
          color: colourScale(legend),
          marks: [
            line(others.flat(), { ...channels, strokeWidth: 1.25, strokeOpacity: 0.8 }),
            dot(others.flat(), { ...channels, r: 1 }),
            line(own, { ...channels, strokeWidth: 3 }),
            dot(own, { ...channels, r: 2.5, fill: "label" }),
          ],
        })}
        caption={drawn.length < rankers.length && `The first ${drawn.length} of ${rankers.length} rankers.`}
      />
    </Section>
  );
}
