import type { Assessment } from "../../backtest/assessment.js";
import { mapKnowledge } from "../../backtest/knowledge.js";
import { actualReviewers, isScored } from "../../backtest/truth.js";
import type { PullRequest } from "../../history/types.js";
import { percent } from "../../policy/output/wording.js";
import { Figures, Section } from "../components/blocks.js";
import { Document, type Markup } from "../components/document.js";
import { counted, date } from "../components/format.js";
import { Dependences, KnowledgeMap } from "../components/knowledge.js";
import { Accuracy, AccuracyOverTime } from "./accuracy.js";
import { Calibration } from "./calibration.js";
import { Load } from "./load.js";
import { Settings, SpreadLoads } from "./settings.js";

export interface ReportInput {
  name: string;
  assessment: Assessment;
  verdict: readonly string[];
  /** Uncleaned. */
  pulls: readonly PullRequest[];
  notes: readonly string[];
}

/** One HTML page that needs nothing else. It judges the first ranker, and compares the others with it. */
export function renderReport({ name, assessment, verdict, pulls, notes }: ReportInput): string {
  const { replay: result, obeyed, points } = assessment;
  const { span, rankers } = result;
  const subject = rankers[0]!;
  const knowledge = mapKnowledge(
    pulls
      .filter((pull) => isScored(pull) && span.from <= pull.createdAt && pull.createdAt < span.to)
      .map((pull) => ({
        author: pull.author,
        files: [...pull.files, ...pull.laterFiles],
        reviewers: actualReviewers(pull),
      })),
  );
  return String(
    <Document title={`Backtest of ${name}`} corner={<span class="muted small">Backtest report</span>}>
      <header>
        <h1>How well Reviewgraph would have picked reviewers for {name}</h1>
        <p class="muted">
          {counted(subject.overall.pulls, "reviewed pull request")}, opened from {date(span.from)} to{" "}
          {date(span.to - 1)}, ranked by {subject.label} and compared with who really reviewed.
        </p>
      </header>
      <Section title="Verdict">
        <p>
          <strong>{verdict[0]}</strong> {verdict.slice(1).join(" ")}
        </p>
      </Section>
      <Headlines assessment={assessment} />
      <Settings assessment={assessment} />
      {obeyed && <SpreadLoads obeyed={obeyed} points={points} />}
      <Load assessment={assessment} />
      <Accuracy rankers={rankers} />
      <AccuracyOverTime rankers={rankers} />
      <Calibration subject={subject} />
      <Dependences knowledge={knowledge} />
      <KnowledgeMap knowledge={knowledge} />
      <Section title="How this was measured">
        <ul class="reasons muted">
          {result.protocol === "replay" && (
            <li>Each pull request was decided at its opening, by the live bot's own code, from earlier events only.</li>
          )}
          {obeyed && (
            <li>
              In the simulation, each quarter's team is whoever really reviewed three of its pull requests. A pick
              reviews if they were really active within a week, and knows the files for a year afterwards. It does not
              measure how good a review is.
            </li>
          )}
          <li>Accuracy is a mean over months. A pull request that nobody reviewed is not scored.</li>
          <li>
            A hit means agreeing with who really reviewed. A good pick whom nobody asked counts as a miss, and access
            and absences are not known offline.
          </li>
          {notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      </Section>
    </Document>,
  );
}

function Headlines({ assessment: { replay, obeyed } }: { assessment: Assessment }): Markup {
  const { rankers } = replay;
  const { overall, ranker } = rankers[0]!;
  const others = rankers.filter((other) => other.ranker !== ranker);
  const against = (rate: "top3" | "pickHit"): string => {
    const [best] = others.toSorted((first, second) => second.overall[rate] - first.overall[rate]);
    return best ? `of pull requests; best baseline ${percent(best.overall[rate] / 100)}` : "of pull requests";
  };
  const [bot, real] = [obeyed?.rankers[0]?.figures, obeyed?.real.figures];
  const simulated =
    bot && real
      ? [
          {
            label: "Files that a reviewer knew",
            value: percent(bot.expertise / 100),
            note: `simulated; really ${percent(real.expertise / 100)}`,
          },
          {
            label: "Unevenness of the load",
            value: bot.gini.toFixed(0),
            note: `Gini, simulated; really ${real.gini.toFixed(0)}`,
          },
        ]
      : [];
  return (
    <Figures
      figures={[
        ...simulated,
        { label: "A real reviewer in the top three", value: percent(overall.top3 / 100), note: against("top3") },
        { label: "Someone it picked did review", value: percent(overall.pickHit / 100), note: against("pickHit") },
      ]}
    />
  );
}
