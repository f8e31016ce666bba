// The parts of a report that answer "should we install it, and how?".
import { type Difference, differenceIn } from "../../backtest/comparison.js";
import type { ObeyedFigure } from "../../backtest/result.js";
import { type AdvisedSetting, type Choice, SIMULATION_EXPLAINED, type Summary } from "../../backtest/summary.js";
import { FIGURE_WORDS, type InstallVerdict, LEADING_FIGURES, percent, SHOWN_FIGURES } from "../../backtest/verdict.js";
import { Badge, type Column, Figures, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";

type Simulation = NonNullable<Summary["simulation"]>;

const TONES: Partial<Record<Difference, "good" | "bad">> = { better: "good", worse: "bad" };

export function LeadingFigures({ simulation: { bot, team } }: { simulation: Simulation }): Markup {
  const figures = LEADING_FIGURES.map((figure) => ({
    label: FIGURE_WORDS[figure].label,
    value: percent(bot.figures[figure]),
    note:
      `with the bot. Your team's record: ${percent(team.figures[figure])}` +
      (figure === "silent" ? ", since it lists only those who did review." : "."),
  }));
  return <Figures figures={figures} />;
}

export function VerdictWords({ verdict: { headline, reasons } }: { verdict: InstallVerdict }): Markup {
  return (
    <div class="stack">
      <p>
        <strong>{headline}.</strong>
      </p>
      {reasons.map((reason) => (
        <p>{reason}</p>
      ))}
    </div>
  );
}

export function ConfigBlock({ settings }: { settings: readonly AdvisedSetting[] }): Markup {
  return (
    <pre class="copyable">
      <code>{settings.map(({ line }) => `${line}\n`).join("")}</code>
    </pre>
  );
}

export function Settings({ settings }: { settings: readonly AdvisedSetting[] }): Markup {
  return (
    <Section title="Suggested settings" lead="Put this in .github/reviewgraph.yml.">
      <ConfigBlock settings={settings} />
      {settings.map(({ line, explanation }) => (
        <p>
          <code>{line}</code> – {explanation}
        </p>
      ))}
    </Section>
  );
}

export function Comparison({ simulation: { bot, team, others, pulls } }: { simulation: Simulation }): Markup {
  const column = ({ heading, figures }: Choice): Column<ObeyedFigure> => ({
    heading,
    fit: "tight",
    cell: (figure) => percent(figures[figure]),
  });
  const badge = (figure: ObeyedFigure): Markup => {
    const change = differenceIn(figure, bot.figures, team.figures, pulls);
    return <Badge tone={TONES[change]}>{change}</Badge>;
  };
  return (
    <Section title="All the figures" lead={SIMULATION_EXPLAINED}>
      <Records
        rows={SHOWN_FIGURES}
        columns={[
          { heading: "Figure", cell: (figure) => FIGURE_WORDS[figure].label },
          column(bot),
          column(team),
          { heading: "The bot is", fit: "tight", cell: badge },
          ...others.map(column),
        ]}
      />
    </Section>
  );
}
