import { html, raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { Login } from "../../history/types.js";
import type { RedactedDecision, RedactedPerson } from "../../policy/redact.js";
import {
  describeEvidence,
  describeExclusion,
  describeRole,
  describeWarning,
  percent,
  type Style,
} from "../../policy/wording.js";
import type { Repository } from "../../store/repositories.js";
import { Badge, type Column, Empty, Meter, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted } from "../components/format.js";

interface CandidatesProps {
  decision: RedactedDecision;
  repository: Repository;
  /** What became of the picks, such as "Requested". */
  pickLabel: string;
  /** Who has reviewed so far. */
  reviewers?: readonly Login[];
}

const BEST_SHOWN = 5;

export function pullUrl(repository: Repository, number: number): string {
  return `${repository.url}/pull/${number}`;
}

/** The policy's wording passes all that users wrote through `code`, so its phrases are safe as HTML. */
function htmlStyle(repository: Repository): Style {
  return {
    code: (text) => String(html`<code>${text}</code>`),
    pull: (number) => String(html`<a href="${pullUrl(repository, number)}">#${number}</a>`),
  };
}

/** Those who could be asked. The picks, those passed over and the best few are shown, and the rest folded away. */
export function Candidates(props: CandidatesProps): Markup {
  const { decision, repository } = props;
  const style = htmlStyle(repository);
  const available = decision.candidates.filter(({ exclusion }) => !exclusion);
  const isLeading = ({ login, passedOverForLoad }: RedactedPerson, place: number): boolean =>
    place < BEST_SHOWN || Boolean(passedOverForLoad) || decision.picks.some((pick) => pick.login === login);
  const columns: Column<RedactedPerson>[] = [
    personColumn(props),
    scoreColumn(decision),
    ...forecastColumns(decision),
    { heading: "Evidence", fit: "prose", cell: (candidate) => reasonsFor(candidate, decision, style) },
  ];
  return (
    <Section
      title="Candidates"
      lead={`Ranked by ${decision.ranker}, best first. Scores compare only within this ranking.`}
    >
      {decision.warnings.map((warning) => (
        <p class="alert">{raw(describeWarning(warning, style))}</p>
      ))}
      {decision.filesPartial && <p class="alert">GitHub listed only some of this pull request's files.</p>}
      {decision.teamPicks.map((slug) => (
        <p>
          <Badge tone="accent">{props.pickLabel}</Badge> The team <code>{slug}</code>, as the config asks
        </p>
      ))}
      {available.length === 0 && <Empty>Nobody was found who could be asked.</Empty>}
      <Folded rows={available} columns={columns} isShown={isLeading} />
    </Section>
  );
}

export function Excluded(props: CandidatesProps): Markup | null {
  const { decision } = props;
  const excluded = decision.candidates.filter(({ exclusion }) => exclusion);
  if (excluded.length === 0) return null;
  const reason = ({ exclusion }: RedactedPerson): string => describeExclusion(exclusion!);
  return (
    <Section title="Could not be asked" lead="The ranking found these people, and a rule kept them out.">
      <Folded
        rows={excluded}
        columns={[personColumn(props), scoreColumn(decision), { heading: "Why not", cell: reason }]}
        isShown={(_candidate, place) => place < BEST_SHOWN}
      />
    </Section>
  );
}

function Folded(props: {
  rows: RedactedPerson[];
  columns: Column<RedactedPerson>[];
  isShown(row: RedactedPerson, place: number): boolean;
}): Markup {
  const shown = props.rows.filter(props.isShown);
  const folded = props.rows.filter((row) => !shown.includes(row));
  return (
    <>
      {shown.length > 0 && <Records rows={shown} columns={props.columns} />}
      {folded.length > 0 && (
        <details>
          <summary>{counted(folded.length, "more person", "more people")}</summary>
          <Records rows={folded} columns={props.columns} />
        </details>
      )}
    </>
  );
}

function personColumn({ decision, pickLabel, reviewers }: CandidatesProps): Column<RedactedPerson> {
  return {
    heading: "Person",
    cell: ({ login, passedOverForLoad }) => (
      <div class="person">
        <bdi>{login}</bdi>
        {decision.picks.some((pick) => pick.login === login) && <Badge tone="accent">{pickLabel}</Badge>}
        {passedOverForLoad && <Badge tone="warn">Passed over</Badge>}
        {reviewers?.includes(login) && <Badge tone="good">Reviewed</Badge>}
      </div>
    ),
  };
}

/** Rankers' scores differ in scale, so all are given to the decimals that show three digits of the best. */
function scoreColumn({ candidates, picks }: RedactedDecision): Column<RedactedPerson> {
  const best = Math.max(0, ...candidates.map(({ score }) => score)) || 1;
  const decimals = Math.max(0, Math.min(20, 2 - Math.floor(Math.log10(best))));
  return {
    heading: "Score",
    fit: "tight",
    cell: ({ login, score }) => [
      <Meter share={score / best} plain={!picks.some((pick) => pick.login === login)} />,
      score > 0 ? score.toFixed(decimals) : "unranked",
    ],
  };
}

/** Only learned rankers forecast. */
function forecastColumns({ candidates }: RedactedDecision): Column<RedactedPerson>[] {
  const columns: Column<RedactedPerson>[] = [
    { heading: "Chance of reviewing", cell: ({ chance }) => (chance === undefined ? undefined : percent(chance)) },
    { heading: "Comments to expect", cell: ({ feedback }) => feedback?.toFixed(1) },
  ];
  return columns.filter(({ cell }) => candidates.some((candidate) => cell(candidate) !== undefined));
}

function reasonsFor(
  { login, evidence, passedOverForLoad }: RedactedPerson,
  { picks }: RedactedDecision,
  style: Style,
): Child {
  const basis = picks.find((pick) => pick.login === login)?.basis;
  const role = describeRole(basis, evidence, style);
  const verdict = role ? raw(role) : passedOverForLoad && "passed over to spread the load";
  if (!verdict && evidence.length === 0) return undefined;
  return (
    <ul class="reasons">
      {verdict && (
        <li>
          <b>{verdict}</b>
        </li>
      )}
      {evidence.map((fact) => (
        <li>{raw(describeEvidence(fact, style))}</li>
      ))}
    </ul>
  );
}
