// The tables of a decision's candidates: the people who could be asked, and the people who could not.
import { html, raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { Login } from "../../history/types.js";
import { describeReason } from "../../policy/output/pick-reason.js";
import type { RedactedDecision, RedactedPerson } from "../../policy/output/redact.js";
import {
  describeEvidence,
  describeExclusion,
  describeRole,
  describeWarning,
  percent,
  type Style,
} from "../../policy/output/wording.js";
import type { Exclusion } from "../../policy/types.js";
import { feedbackTellsApart } from "../../ranking/ranker.js";
import type { Repository } from "../../store/repositories.js";
import { Badge, type Column, Empty, Meter, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted } from "../components/format.js";
import { pullUrl } from "./page.js";

interface CandidatesProps {
  decision: RedactedDecision;
  repository: Repository;
  /** The badge beside each pick, such as "Requested" or "Suggested". */
  pickLabel: string;
  /** Who has reviewed so far. */
  reviewers?: readonly Login[];
  /** The decision's name on the page, such as "Decision 2". */
  name?: string;
  /** What the bot did with each person on this pull request, such as "was picked in decision 1". */
  pastActions?: ReadonlyMap<Login, string>;
}

const BEST_SHOWN = 5;
const ON_THE_PULL: readonly (Exclusion | undefined)[] = ["already-requested", "already-reviewed", "removed"];

/**
 * Returns the style that words reasons as HTML. The result is safe to insert raw, because the policy passes all users'
 * text through `code`, which escapes it.
 */
export function htmlStyle(repository: Repository): Style {
  return {
    code: (text) => String(html`<code>${text}</code>`),
    pull: (number) => String(html`<a href="${pullUrl(repository, number)}">#${number}</a>`),
  };
}

/**
 * Draws the people who could be asked. The best five, the picks and anyone passed over are shown, and the rest folded.
 */
export function Candidates(props: CandidatesProps): Markup {
  const { decision, repository } = props;
  const style = htmlStyle(repository);
  const available = decision.candidates.filter(({ exclusion }) => !exclusion);
  const isLeading = (person: RedactedPerson, position: number): boolean =>
    position < BEST_SHOWN || isPassedOver(person) || decision.picks.some((pick) => pick.login === person.login);
  const columns: Column<RedactedPerson>[] = [
    personColumn(props),
    scoreColumn(decision),
    ...forecastColumns(decision),
    { heading: "Evidence", fit: "prose", cell: (candidate) => reasonsFor(candidate, decision, style) },
  ];
  return (
    <Section
      title="Candidates"
      lead={`${props.name ? `${props.name}: the` : "The"} best match comes first, according to the ${decision.ranker} ranker. A score can be compared only with the others here.`}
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

/** Draws the people who could not be asked: first those already on the pull request, and then everyone else. */
export function Excluded(props: CandidatesProps): Markup {
  const { decision, pastActions } = props;
  const excluded = decision.candidates.filter(({ exclusion }) => exclusion);
  const isInvolved = ({ login, exclusion }: RedactedPerson): boolean =>
    ON_THE_PULL.includes(exclusion) || Boolean(pastActions?.has(login));
  const reason = ({ login, exclusion }: RedactedPerson): string =>
    pastActions?.get(login) ?? describeExclusion(exclusion!);
  const section = (title: string, lead: string, heading: string, rows: RedactedPerson[]): Child =>
    rows.length > 0 && (
      <Section title={title} lead={lead}>
        <Folded
          rows={rows}
          columns={[personColumn(props), scoreColumn(decision), { heading, cell: reason }]}
          isShown={(_candidate, position) => position < BEST_SHOWN}
        />
      </Section>
    );
  return (
    <>
      {section(
        "Already involved",
        "These people were already on the pull request, so they were not picked.",
        "How",
        excluded.filter(isInvolved),
      )}
      {section(
        "Could not be asked",
        "These people were ranked, but the bot was not allowed to ask them.",
        "Why not",
        excluded.filter((person) => !isInvolved(person)),
      )}
    </>
  );
}

function Folded(props: {
  rows: RedactedPerson[];
  columns: Column<RedactedPerson>[];
  isShown(row: RedactedPerson, position: number): boolean;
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

function isPassedOver({ reason }: RedactedPerson): boolean {
  return reason?.picked === false;
}

function personColumn({ decision, pickLabel, reviewers }: CandidatesProps): Column<RedactedPerson> {
  return {
    heading: "Person",
    cell: (person) => (
      <div class="person">
        <bdi>{person.login}</bdi>
        {decision.picks.some((pick) => pick.login === person.login) && <Badge tone="accent">{pickLabel}</Badge>}
        {isPassedOver(person) && <Badge tone="warn">Passed over</Badge>}
        {reviewers?.includes(person.login) && <Badge tone="good">Reviewed</Badge>}
      </div>
    ),
  };
}

/** Rankers' scores differ in scale, so the column uses as many decimals as give the best score three digits. */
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

/** Returns the columns of forecasts. There are none unless the ranker is a learned one. */
function forecastColumns({ candidates }: RedactedDecision): Column<RedactedPerson>[] {
  const columns: Column<RedactedPerson>[] = [
    { heading: "Chance of reviewing", cell: ({ chance }) => (chance === undefined ? undefined : percent(chance)) },
  ];
  if (feedbackTellsApart(candidates))
    columns.push({ heading: "Comments to expect", cell: ({ feedback }) => feedback?.toFixed(1) });
  return columns.filter(({ cell }) => candidates.some((candidate) => cell(candidate) !== undefined));
}

function reasonsFor(person: RedactedPerson, { picks }: RedactedDecision, style: Style): Child {
  const { login, evidence, reason } = person;
  const basis = picks.find((pick) => pick.login === login)?.basis;
  // A pick's reason replaces "among the best matches". Any other role stays, because it names the team or rule.
  const role = reason && basis?.kind === "rank" ? undefined : describeRole(basis, evidence, style);
  const verdicts = [role && raw(role), reason && describeReason(reason)].filter(Boolean);
  if (verdicts.length + evidence.length === 0) return undefined;
  return (
    <ul class="reasons">
      {verdicts.map((verdict) => (
        <li>
          <b>{verdict}</b>
        </li>
      ))}
      {evidence.map((fact) => (
        <li>{raw(describeEvidence(fact, style))}</li>
      ))}
    </ul>
  );
}
