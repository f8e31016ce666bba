import { dot, line, ruleX, text } from "@observablehq/plot";
import type { Assessment, SpreadLoadPoint } from "../../backtest/assessment.js";
import { type ObeyedResult, TEAM_FIGURES, type TeamFigure, type TeamFigures } from "../../backtest/result.js";
import { suggestSettings } from "../../backtest/verdict.js";
import { type Column, Records, Section } from "../components/blocks.js";
import { Chart } from "../components/chart.js";
import type { Markup } from "../components/document.js";
import { SERIES_COLOURS } from "../components/stylesheet.js";

const BOT = { label: "The bot, by spreadLoad", colour: SERIES_COLOURS[0]! };
const TEAM = { label: "The team itself", colour: SERIES_COLOURS[2]! };
const ROTATION = { label: "Round robin", colour: SERIES_COLOURS[1]! };

const HEADINGS: Record<TeamFigure, string> = {
  expertise: "Files known",
  depth: "Depth",
  strangers: "Strangers",
  silent: "Silent",
  gini: "Gini",
  busiest: "Busiest",
  atRisk: "Files at risk",
};

export function Settings({ assessment }: { assessment: Assessment }): Markup {
  const { count, spreadLoad } = suggestSettings(assessment);
  const { habit, configured } = assessment.count;
  return (
    <Section title="Suggested settings" lead="For .github/reviewgraph.yml.">
      <ul class="reasons">
        <li>
          <code>count: {count}</code>, since a reviewed pull request here had {habit.toFixed(1)} reviewers on average.
          {count !== configured && ` This backtest replayed count: ${configured}.`}
        </li>
        {spreadLoad !== undefined && (
          <li>
            <code>spreadLoad: {spreadLoad}</code>, at which the simulated team does no worse than the real one in
            knowledge or in evenness.
          </li>
        )}
        {spreadLoad === undefined && (
          <li>
            <code>mode: shadow</code> to begin with, since this backtest found no <code>spreadLoad</code> that is sure
            to match the team's own record.
          </li>
        )}
      </ul>
    </Section>
  );
}

/** What each `spreadLoad` gives and costs. */
export function SpreadLoads({ obeyed, points }: { obeyed: ObeyedResult; points: readonly SpreadLoadPoint[] }): Markup {
  const inOrder = points.toSorted((first, second) => first.spreadLoad - second.spreadLoad);
  const references = [
    { ...TEAM, figures: obeyed.real.figures },
    { ...ROTATION, figures: obeyed.rotation.figures },
  ];
  const rows: { label: string; figures: TeamFigures; pickHit?: number }[] = [
    ...inOrder.map((point) => ({
      ...point,
      label: `spreadLoad: ${point.spreadLoad}${point === points[0] ? " (as configured)" : ""}`,
    })),
    ...references,
  ];
  const figureColumn = (figure: TeamFigure): Column<(typeof rows)[number]> => ({
    heading: HEADINGS[figure],
    fit: "tight",
    cell: ({ figures }) => `${figures[figure].toFixed(1)}${figure === "gini" ? "" : "%"}`,
  });
  return (
    <Section
      title="Evenness, and what it costs"
      lead="A simulation in which the picks become the reviews. Further left is more even, and higher is better."
    >
      <div class="pair">
        <TradeOff title="Changed files that a reviewer knew" points={inOrder} references={references} />
        <TradeOff title="A pick really reviewed, in the replay" points={inOrder} references={references} isPickHit />
      </div>
      <Records
        rows={rows}
        columns={[
          { heading: "Chosen by", cell: ({ label }) => label },
          ...TEAM_FIGURES.map(figureColumn),
          {
            heading: "A pick reviewed",
            fit: "tight",
            cell: ({ pickHit }) => (pickHit === undefined ? "–" : `${pickHit.toFixed(1)}%`),
          },
        ]}
      />
      <p class="muted small">
        Depth: how well the best reviewer knew each file, against the best on the team. Strangers: pull requests where
        no reviewer knew any file. Silent: picks who were away. Gini: 0 if all are asked equally, 100 if one is asked
        for everything. Files at risk: those that at most one of the team knows.
      </p>
    </Section>
  );
}

interface TradeOffProps {
  title: string;
  points: readonly SpreadLoadPoint[];
  references: readonly { label: string; colour: string; figures: TeamFigures }[];
  /** The references have none, so they are drawn as lines at their evenness. */
  isPickHit?: boolean;
}

function TradeOff({ title, points, references, isPickHit }: TradeOffProps): Markup {
  const own = points.map(({ spreadLoad, figures, pickHit }) => ({
    label: String(spreadLoad),
    gini: figures.gini,
    value: isPickHit ? pickHit : figures.expertise,
  }));
  const others = references.map(({ figures, ...series }) => ({
    ...series,
    gini: figures.gini,
    value: figures.expertise,
  }));
  const position = { x: "gini", y: "value" };
  const lowest = Math.min(...[...own, ...(isPickHit ? [] : others)].map(({ value }) => value));
  const described = [
    ...own.map(({ label, gini, value }) => `spreadLoad ${label}: ${value.toFixed(0)}% at a Gini of ${gini.toFixed(0)}`),
    ...others.map(
      ({ label, gini, value }) =>
        `${label}: ${isPickHit ? "" : `${value.toFixed(0)}% at `}a Gini of ${gini.toFixed(0)}`,
    ),
  ];
  return (
    <Chart
      half
      description={`${title}. ${described.join("; ")}`}
      legend={[BOT, ...references]}
      options={() => ({
        height: 300,
        marginLeft: 42,
        marginTop: 40,
        marginBottom: 42,
        x: {
          zero: true,
          nice: true,
          inset: 8,
          ticks: 5,
          label: "Unevenness of requests (Gini)",
          labelAnchor: "center",
          labelArrow: false,
        },
        y: {
          domain: [Math.max(0, 10 * Math.floor(lowest / 10 - 0.2)), 100],
          insetTop: 14,
          ticks: 5,
          tickFormat: (value) => `${value}%`,
          tickSize: 0,
          grid: true,
          label: title,
          labelArrow: false,
        },
        color: { type: "identity" },
        marks: [
          isPickHit
            ? ruleX(others, { x: "gini", stroke: "colour", strokeWidth: 2, strokeDasharray: "4 4" })
            : dot(others, { ...position, fill: "colour", symbol: "diamond", r: 6 }),
          line(own, { ...position, stroke: BOT.colour, strokeWidth: 2 }),
          dot(own, { ...position, fill: BOT.colour, r: 4 }),
          text(own, { ...position, text: "label", dy: -12 }),
        ],
      })}
    />
  );
}
