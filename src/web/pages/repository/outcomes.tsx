// The section that compares reviews before the installation with reviews in each of the bot's modes.
import { areaY, dot, line, type PlotOptions, ruleY } from "@observablehq/plot";
import { estimateShare } from "../../../backtest/confidence.js";
import { compareWaits, type OutcomeSummary, summariseOutcomes } from "../../../backtest/outcomes.js";
import { DAY, HOUR, MINUTE, type Time, YEAR } from "../../../history/time.js";
import { percent } from "../../../policy/output/wording.js";
import { findFirstDecisionTime, listOutcomesBefore, listOutcomesInMode } from "../../../store/dashboard/outcomes.js";
import type { Sql } from "../../../store/database/database.js";
import type { Repository } from "../../../store/repositories.js";
import { Empty, Meter, Records, Section } from "../../components/blocks.js";
import { Chart, colourScale, type Series } from "../../components/chart.js";
import type { Markup } from "../../components/document.js";
import { duration, whole } from "../../components/format.js";
import { REFERENCE_COLOUR, SERIES_COLOURS } from "../../components/stylesheet.js";

interface Period extends Series, OutcomeSummary {
  /** Says whose reviews count in the column "Reviewed by a pick", such as "picks that were requested". */
  note: string;
}

const PULLS_EACH = 1_000;
const BEFORE = { label: "Before installing", colour: REFERENCE_COLOUR, note: "requests by people and other tools" };
const MODES = [
  { mode: "shadow", label: "Shadow mode", colour: SERIES_COLOURS[2]!, note: "whom the bot would have asked" },
  { mode: "suggest", label: "Suggest mode", colour: SERIES_COLOURS[1]!, note: "picks named in a comment" },
  { mode: "request", label: "Request mode", colour: SERIES_COLOURS[0]!, note: "picks that were requested" },
];
const WAITS = [15 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR, DAY, 2 * DAY, 4 * DAY, 7 * DAY, 14 * DAY];
const PHONE_WAITS = [HOUR, 12 * HOUR, 2 * DAY, 7 * DAY];

const VERDICTS = {
  shorter: "first reviews come sooner than before installing",
  longer: "first reviews come later than before installing",
  unclear: "any change in the wait is too small to tell from chance and from its usual ups and downs",
};

/**
 * Returns the year before installing and then each mode, leaving out any without pull requests. `count` is the
 * config's.
 */
export async function readPeriods(sql: Sql, repository: Repository, count: number, now: Time): Promise<Period[]> {
  const { id, installedAt } = repository;
  const began = Math.min(installedAt, (await findFirstDecisionTime(sql, id)) ?? installedAt);
  const outcomes = await Promise.all([
    listOutcomesBefore(sql, id, { from: began - YEAR, to: began, now, limit: PULLS_EACH }),
    ...MODES.map(({ mode }) => listOutcomesInMode(sql, id, { mode, count, from: began, now, limit: PULLS_EACH })),
  ]);
  return [BEFORE, ...MODES]
    .map((period, position) => ({ ...period, ...summariseOutcomes(outcomes[position]!) }))
    .filter(({ pulls }) => pulls > 0);
}

export function Outcomes({ periods }: { periods: Period[] }): Markup {
  const title = "Before and after installing";
  if (periods.length === 0) {
    return (
      <Section title={title}>
        <Empty>No pull requests yet, so there is nothing to compare.</Empty>
      </Section>
    );
  }
  const drawn = periods.filter(({ reviewed }) => reviewed > 0);
  return (
    <Section
      title={title}
      lead="A pull request without a review counts for as long as it has waited. Ranges are 95% intervals."
    >
      <Verdicts periods={periods} />
      <Records
        rows={periods}
        columns={[
          { heading: "Period", cell: ({ label, note }) => [label, <div class="aside">{note}</div>] },
          {
            heading: "Pull requests reviewed",
            cell: ({ reviewed, pulls, stillWaiting }) => [
              `${whole(reviewed)} of ${whole(pulls)}`,
              stillWaiting > 0 && <div class="aside">{whole(stillWaiting)} still waiting</div>,
            ],
          },
          { heading: "Reviewed by a pick", fit: "tight", cell: (period) => <Followed period={period} /> },
          { heading: "Median time to first review", cell: (period) => <MedianWait period={period} /> },
        ]}
      />
      {drawn.length > 0 && (
        <Chart
          description="How soon pull requests got their first review, in each period"
          legend={drawn}
          options={(_width, isNarrow) => waitChart(drawn, isNarrow)}
          caption="The share of pull requests that had their first review within each time of opening, with its 95% interval. Higher is faster."
        />
      )}
    </Section>
  );
}

function Verdicts({ periods: [before, ...later] }: { periods: Period[] }): Markup | null {
  if (before?.label !== BEFORE.label || later.length === 0) return null;
  const { low, high } = before.drift;
  return (
    <div>
      {later.map((period) => (
        <p>
          <b>{period.label}:</b> {VERDICTS[compareWaits(before, period)]}.
        </p>
      ))}
      {low < high && high < Infinity && (
        <p class="muted small">
          Before installing, the median already moved between {duration(low)} and {duration(high)} from one stretch to
          the next.
        </p>
      )}
    </div>
  );
}

function MedianWait({ period: { medianWait, curve } }: { period: Period }): Markup {
  const { value, low, high } = medianWait;
  if (value === Infinity) return <span class="muted">Not known: over {duration(curve.at(-1)!.waited)}</span>;
  const from = low > 0 ? duration(low) : undefined;
  const to = high < Infinity ? duration(high) : undefined;
  const range = from ? `${from} ${to ? `to ${to}` : "or more"}` : to ? `up to ${to}` : "too few to tell";
  return (
    <>
      <b>{duration(value)}</b>
      <div class="aside">{range}</div>
    </>
  );
}

function Followed({ period: { label, named, followed } }: { period: Period }): Markup {
  if (named === 0) return <span class="muted">None to judge</span>;
  const { value, low, high } = estimateShare(followed / named, named);
  return (
    <>
      <Meter share={value} plain={label === BEFORE.label} />
      <b>{percent(value)}</b>{" "}
      <span class="muted">
        {whole(followed)} of {whole(named)}
      </span>
      <div class="aside">
        {Math.round(100 * Math.max(0, low))}% to {percent(high)}
      </div>
    </>
  );
}

function waitChart(periods: Period[], isNarrow: boolean): PlotOptions {
  // A curve stops at the longest wait that was seen, unless every pull request had its review by then.
  const points = periods.flatMap(({ label, curve }) =>
    WAITS.map((within) => ({ label, within, ...curve.findLast(({ waited }) => waited <= within)! })).filter(
      ({ within, value }) => within <= curve.at(-1)!.waited || value === 1,
    ),
  );
  return {
    height: 230,
    marginLeft: 42,
    x: {
      type: "point",
      domain: WAITS,
      padding: 0.2,
      ticks: isNarrow ? PHONE_WAITS : WAITS,
      tickFormat: duration,
      label: null,
    },
    y: { domain: [0, 1], ticks: 4, tickFormat: percent, tickSize: 0, grid: true, label: null },
    color: colourScale(periods),
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      areaY(points, { x: "within", y1: "low", y2: "high", fill: "label", fillOpacity: 0.15 }),
      line(points, { x: "within", y: "value", stroke: "label", strokeWidth: 2 }),
      dot(points, { x: "within", y: "value", fill: "label" }),
    ],
  };
}
