import type { Overview, OverviewRow } from "../../backtest/overview.js";
import type { Summary } from "../../backtest/summary.js";
import { percent } from "../../backtest/verdict.js";
import { type Column, Records, Section } from "../components/blocks.js";
import { Document } from "../components/document.js";
import { counted } from "../components/format.js";
import { ConfigBlock, VerdictWords } from "./summary.js";

export interface OwnerReportInput {
  owner: string;
  overview: Overview;
  /** Each repository's verdict and suggested settings, with any caveats about its figures. */
  repositories: readonly { name: string; summary?: Summary; notes: readonly string[] }[];
  /** The caveats that apply to all of the repositories. */
  notes: readonly string[];
}

/** Returns one HTML page for an organisation: a table of its repositories, and then a verdict on each. */
export function renderOwnerReport({ owner, overview, repositories, notes }: OwnerReportInput): string {
  const columns: Column<OverviewRow>[] = [
    { heading: "Repository", cell: ({ name }) => name },
    { heading: "Pull requests", cell: ({ pulls }) => pulls, fit: "tight" },
    ...overview.headings.map(
      (heading, column): Column<OverviewRow> => ({
        heading,
        cell: ({ figures }) => percent(figures[column]),
        fit: "tight",
      }),
    ),
  ];
  return String(
    <Document title={`Backtest of ${owner}`} corner={<span class="muted small">Backtest report</span>}>
      <header>
        <h1>How well Reviewgraph would have picked reviewers for {owner}</h1>
        <p class="muted">
          {counted(overview.rows.at(-1)!.pulls, "pull request")}, each repository by itself and under its own config.
          Each block of settings goes in that repository's .github/reviewgraph.yml. A report on one repository explains
          them, and shows each person's load.
        </p>
      </header>
      <Section title="Repositories" lead={overview.legend.join(" ")}>
        <Records rows={overview.rows} columns={columns} />
      </Section>
      {repositories.map(({ name, summary, notes: ownNotes }) => (
        <Section title={name}>
          {summary && <VerdictWords verdict={summary.verdict} />}
          {summary && summary.settings.length > 0 && <ConfigBlock settings={summary.settings} />}
          {ownNotes.map((note) => (
            <p class="muted small">{note}</p>
          ))}
        </Section>
      ))}
      <Section title="How this was measured">
        <ul class="reasons muted">
          {notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      </Section>
    </Document>,
  );
}
