import type { Overview, OverviewRow } from "../../backtest/overview.js";
import { type Column, Records, Section } from "../components/blocks.js";
import { Document } from "../components/document.js";
import { counted } from "../components/format.js";

export interface OwnerReportInput {
  owner: string;
  overview: Overview;
  /** What to do about each repository, in sentences, and what its figures should be read with. */
  repositories: readonly { name: string; verdict: readonly string[]; notes: readonly string[] }[];
  /** Those that hold for all of them. */
  notes: readonly string[];
}

/** One HTML page for an organisation: the table, then a verdict for each repository. */
export function renderOwnerReport({ owner, overview, repositories, notes }: OwnerReportInput): string {
  const columns: Column<OverviewRow>[] = [
    { heading: "Repository", cell: ({ name }) => name },
    { heading: "Pull requests", cell: ({ pulls }) => pulls, fit: "tight" },
    ...overview.headings.map(
      (heading, column): Column<OverviewRow> => ({
        heading,
        cell: ({ figures }) => `${figures[column]!.toFixed(1)}%`,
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
          For one repository's charts, run its own backtest.
        </p>
      </header>
      <Section title="Repositories" lead={overview.legend.join(" ")}>
        <Records rows={overview.rows} columns={columns} />
      </Section>
      {repositories.map((repository) => (
        <Section title={repository.name} lead={repository.verdict.join(" ")}>
          {repository.notes.map((note) => (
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
