import { dot, line } from "@observablehq/plot";
import { calibrationBins } from "../../backtest/calibration.js";
import type { RankerResult } from "../../backtest/result.js";
import { percent } from "../../policy/output/wording.js";
import { Empty, Section } from "../components/blocks.js";
import { Chart } from "../components/chart.js";
import type { Markup } from "../components/document.js";
import { REFERENCE_COLOUR, SERIES_COLOURS } from "../components/stylesheet.js";

export function Calibration({ subject: { label, predictions, overall } }: { subject: RankerResult }): Markup {
  if (overall.calibrationError === undefined) {
    return (
      <Section title="Calibration">
        <Empty>{label} orders people without stating chances, so there are none to check.</Empty>
      </Section>
    );
  }
  const bins = calibrationBins(predictions);
  const axis = { domain: [0, 1], ticks: 5, tickFormat: percent, tickSize: 0, grid: true, labelArrow: false };
  return (
    <Section
      title="Calibration"
      lead="When the bot gives someone a 70% chance of reviewing, they should review about 70% of the time."
    >
      <Chart
        description={bins
          .map(({ stated, observed }) => `stated ${percent(stated)}, came true ${percent(observed)}`)
          .join("; ")}
        options={(_width, isNarrow) => ({
          height: isNarrow ? 320 : 372,
          marginLeft: 42,
          marginTop: 32,
          marginBottom: 42,
          x: { ...axis, label: "Stated chance", labelAnchor: "center" },
          y: { ...axis, label: "Really reviewed" },
          r: { range: [3, 12] },
          marks: [
            line([0, 1], {
              x: (share) => share,
              y: (share) => share,
              stroke: REFERENCE_COLOUR,
              strokeDasharray: "4 4",
            }),
            line(bins, { x: "stated", y: "observed", stroke: SERIES_COLOURS[0] }),
            dot(bins, { x: "stated", y: "observed", r: "count", fill: SERIES_COLOURS[0], stroke: "var(--card)" }),
          ],
        })}
        caption={`The dashed line is perfect; the mean gap is ${(100 * overall.calibrationError).toFixed(1)} points. Larger dots hold more of the top-five candidates.`}
      />
    </Section>
  );
}
