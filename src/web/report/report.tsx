// This folder draws the HTML that `reviewgraph backtest --report` writes. This file is the report on one repository,
// and owner-report.tsx is the one on a whole organisation.
import type { BacktestResult } from "../../backtest/result.js";
import type { Summary } from "../../backtest/summary.js";
import type { PullRequest } from "../../history/types.js";
import { mostCostlyFirst } from "../../owners/finding.js";
import { mapKnowledge } from "../../owners/knowledge-map.js";
import { onePersonDirectories } from "../../owners/reliance.js";
import { Survey } from "../../owners/survey.js";
import type { Config } from "../../policy/config/schema.js";
import { Section } from "../components/blocks.js";
import { Document } from "../components/document.js";
import { counted, date } from "../components/format.js";
import { Knowledge, OnePersonDirectories } from "../components/knowledge.js";
import { Accuracy, AccuracyOverTime } from "./accuracy.js";
import { Calibration } from "./calibration.js";
import { Load } from "./load.js";
import { Comparison, LeadingFigures, Settings, VerdictWords } from "./summary.js";

export interface ReportInput {
  name: string;
  replay: BacktestResult;
  summary: Summary;
  /** Adds the sections on accuracy and calibration. */
  isDetailed: boolean;
  /** The history as it was read, before cleaning. */
  pulls: readonly PullRequest[];
  config: Config;
  notes: readonly string[];
}

/** Returns the report as one self-contained HTML page. It judges the first ranker, and compares the others with it. */
export function renderReport({ name, replay, summary, isDetailed, pulls, config, notes }: ReportInput): string {
  const { simulation, verdict, settings } = summary;
  const { span, rankers } = replay;
  const subject = rankers[0]!;
  // The survey stops at the last pull request. If it ran to the end of a longer span, everyone would seem to have left.
  const at = Math.min(span.to, pulls.at(-1)!.createdAt + 1);
  const survey = new Survey({ at, pulls, config, directory: { teams: [] } });
  return String(
    <Document title={`Backtest of ${name}`} corner={<span class="muted small">Backtest report</span>}>
      <header>
        <h1>How well Reviewgraph would have picked reviewers for {name}</h1>
        <p class="muted">
          Reviewgraph is a bot that requests reviewers. This page compares it with what really happened on{" "}
          {counted(simulation?.pulls ?? subject.overall.pulls, "reviewed pull request")}, opened from {date(span.from)}{" "}
          to {date(span.to - 1)}.
        </p>
      </header>
      {simulation && <LeadingFigures simulation={simulation} />}
      <Section title="Verdict">
        <VerdictWords verdict={verdict} />
      </Section>
      {settings.length > 0 && <Settings settings={settings} />}
      {simulation && <Comparison simulation={simulation} />}
      {simulation && <Load real={simulation.team.picks} simulated={simulation.bot.picks} />}
      {isDetailed && [
        <Accuracy rankers={rankers} />,
        <AccuracyOverTime rankers={rankers} />,
        <Calibration subject={subject} />,
      ]}
      <OnePersonDirectories findings={onePersonDirectories(survey).sort(mostCostlyFirst)} />
      <Knowledge map={mapKnowledge(survey)} />
      <Section title="How this was measured">
        <ul class="reasons muted">
          {replay.protocol === "replay" && (
            <li>Each pull request was decided at its opening, by the live bot's own code, from earlier events only.</li>
          )}
          {simulation && (
            <li>
              A quarter's regular reviewers are those who really reviewed at least three of its pull requests. The bot's
              picks replace them in the simulation, but the bot is not told who they are. The simulation cannot say how
              good or how quick a review is.
            </li>
          )}
          <li>{summary.accuracy}</li>
          {notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      </Section>
    </Document>,
  );
}
