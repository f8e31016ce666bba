// The owners audit as HTML, for the dashboard and for the report that `reviewgraph owners --report` writes.
import type { Child } from "hono/jsx";
import type { LineSummary, NamedAudit } from "../../owners/audit.js";
import type { Finding, FindingKind } from "../../owners/finding.js";
import { learningConfig } from "../../owners/reliance.js";
import { asOwners, headline } from "../../owners/wording.js";
import { Badge, Empty, Meter, Records, Section } from "./blocks.js";
import { Document, type Markup } from "./document.js";
import { whole } from "./format.js";

const UNFOLDED = 12;

const TITLES: Record<FindingKind, string> = {
  "no-files": "Matches no file",
  overridden: "Overridden",
  "cannot-review": "Owner cannot review",
  inactive: "Inactive owner",
  "others-review": "Others review it",
  unowned: "No owner",
  "one-person": "One person knows it",
};

/** Draws a path that can wrap after any slash. */
export function Path({ path }: { path: string }): Markup {
  return <code>{path.split(/(?<=\/)/).map((part) => [part, <wbr />])}</code>;
}

export function Person({ login, hasLeft }: { login: string; hasLeft?: boolean }): Markup {
  return <bdi>{hasLeft ? `${login} (left)` : login}</bdi>;
}

/** In a list that spans repositories, each finding names its own. */
export type ListedFinding = Finding & { repository?: { name: string; href: string } };

/** Draws a table of findings. `untitled` leaves out each one's kind, for a list whose heading already gives it. */
export function FindingTable({
  findings,
  untitled,
}: {
  findings: readonly ListedFinding[];
  untitled?: boolean;
}): Markup {
  const place = ({ repository, line, path }: ListedFinding): Child => [
    repository && [<a href={repository.href}>{repository.name}</a>, " "],
    <Path path={path} />,
    line !== null && <span class="muted small"> line&nbsp;{line}</span>,
  ];
  const what = ({ kind, evidence }: Finding): Child => [
    !untitled && [<Badge tone="warn">{TITLES[kind]}</Badge>, " "],
    evidence,
  ];
  return (
    <Records
      rows={findings}
      columns={[
        { heading: "Where", cell: place },
        { heading: "Evidence", fit: "prose", cell: what },
        { heading: "Fix", fit: "prose", cell: ({ fix }) => fix },
      ]}
    />
  );
}

/** Draws findings without their kinds. The first 12 are shown, and the rest are folded away. */
export function FoldedFindings({ findings }: { findings: readonly ListedFinding[] }): Markup {
  const rest = findings.slice(UNFOLDED);
  return (
    <>
      <FindingTable findings={findings.slice(0, UNFOLDED)} untitled />
      {rest.length > 0 && (
        <details>
          <summary>{whole(rest.length)} more, with fewer changes</summary>
          <FindingTable findings={rest} untitled />
        </details>
      )}
    </>
  );
}

export function LineTable({ lines }: { lines: readonly LineSummary[] }): Markup {
  const byOwners = ({ changes, reviewedByOwners }: LineSummary): Child => {
    if (changes === 0) return "no changes";
    if (reviewedByOwners === null) return `unknown, of ${whole(changes)}`;
    return [<Meter share={reviewedByOwners / changes} />, `${whole(reviewedByOwners)} of ${whole(changes)}`];
  };
  const reviewers = (line: LineSummary): Child =>
    line.reviewers.map((person, position) => [
      position > 0 && ", ",
      <Person {...person} />,
      ` ${whole(person.reviews)}`,
    ]);
  return (
    <Records
      rows={lines}
      columns={[
        { heading: "Line", cell: ({ line, path }) => [<span class="muted small">{line} </span>, <Path path={path} />] },
        { heading: "Owners", cell: ({ owners }) => asOwners(owners) || "none" },
        { heading: "Reviewed by an owner", fit: "tight", cell: byOwners },
        { heading: "Real reviewers", cell: reviewers },
      ]}
    />
  );
}

export function Notes({ notes }: { notes: readonly string[] }): Markup {
  return (
    <>
      {notes.map((text) => (
        <p class="muted small">{text}</p>
      ))}
    </>
  );
}

/** Returns the owners report as one self-contained HTML page. `notes` apply to all of the audits. */
export function renderOwnersReport(name: string, audits: readonly NamedAudit[], notes: readonly string[]): string {
  return String(
    <Document title={`Owners of ${name}`} corner={<span class="muted small">Owners report</span>}>
      <header>
        <h1>Who really owns the code of {name}</h1>
        <Notes notes={notes} />
      </header>
      {audits.map((audit) => (
        <Section title={audit.name} lead={headline(audit)}>
          {audit.findings.length > 0 && <FindingTable findings={audit.findings} untitled={Boolean(audit.without)} />}
          {audit.without && <pre class="scroll">{learningConfig(audit.findings)}</pre>}
          <Notes notes={audit.notes} />
          {audit.hasCodeowners ? (
            <details open={audits.length === 1}>
              <summary>Who reviewed each line's files</summary>
              <LineTable lines={audit.lines} />
            </details>
          ) : (
            <Empty>There is no CODEOWNERS file.</Empty>
          )}
        </Section>
      ))}
    </Document>,
  );
}
