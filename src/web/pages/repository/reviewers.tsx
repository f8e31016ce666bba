// The page "Who should review these paths?". what-if.ts works out its answer.
import { ASK_GIT } from "../../../history/git-output.js";
import { HISTORY_LIMITS } from "../../../history/limits.js";
import { GHOST } from "../../../history/people.js";
import type { Repository } from "../../../store/repositories.js";
import type { Site } from "../../auth/site.js";
import { Problem } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { counted, whole } from "../../components/format.js";
import { redactForViewer } from "../audience.js";
import { Candidates, Excluded } from "../candidates.js";
import { Breadcrumb, Frame } from "../frame.js";
import { sparingQuota } from "../notices.js";
import { type PageRequest, repositoryNamedIn, repositoryPath, type VisibleRepository } from "../page.js";
import { decideWhatIf, type Question } from "./what-if.js";

type Fields = PageRequest["query"];

const TITLE = "Who should review these paths?";
/** This leaves room for the 3,000 paths that a pull request can list. */
const MAX_CHARACTERS = 500_000;
const MAX_FIELD_LENGTH = 1_000;
const LONGEST_LINK = 2_000;
const NAMES_SHOWN = 8;

/** Draws the form. It uses POST, because pasted text can be too long for an address. */
export function PathsForm({
  site,
  repository,
  fields,
}: {
  site: Site;
  repository: Repository;
  fields?: Fields;
}): Markup {
  const { paths, author, title, labels, lines } = fields ?? {};
  return (
    <form class="question" method="post" action={`${repositoryPath(site, repository)}/reviewers`}>
      <label>
        Files or directories, typed or pasted from git
        <textarea name="paths" rows={4} required spellcheck={false} autocapitalize="none">
          {paths}
        </textarea>
      </label>
      <label>
        Author, if not you
        <input name="author" value={author} spellcheck={false} autocapitalize="none" />
      </label>
      <button type="submit">Find reviewers</button>
      <details open={Boolean(title || labels || lines)}>
        <summary>Title, labels and size, which can change the answer</summary>
        <div class="lookup">
          <label>
            Title
            <input name="title" value={title} />
          </label>
          <label>
            Labels, separated by commas
            <input name="labels" value={labels} autocapitalize="none" />
          </label>
          <label>
            Lines changed
            <input name="lines" value={lines} inputmode="numeric" />
          </label>
        </div>
      </details>
    </form>
  );
}

export async function reviewersPage(request: PageRequest): Promise<Markup | undefined> {
  const visible = repositoryNamedIn(request);
  if (!visible) return undefined;
  const { services, site, query, viewer } = request;
  const question = query.paths === undefined ? undefined : readQuestion(query, viewer.login);
  const answer =
    typeof question === "string" ? (
      <Problem>{question}</Problem>
    ) : (
      question && (await sparingQuota(services, visible.repository, () => answerTo(request, visible, question)))
    );
  return (
    <Frame request={request} title={TITLE}>
      <header>
        <Breadcrumb request={request} {...visible} here="Reviewers" />
        <h1>{TITLE}</h1>
        <p class="muted">See whom the bot would ask if you opened this pull request now. Nobody is notified.</p>
      </header>
      <section>
        <PathsForm site={site} repository={visible.repository} fields={query} />
      </section>
      {answer}
    </Frame>
  );
}

/** Returns the question in the form's fields, or a sentence that says what is wrong with them. */
function readQuestion(
  { paths = "", author = "", title = "", labels = "", lines = "" }: Fields,
  viewer: string,
): Question | string {
  if (paths.length > MAX_CHARACTERS) return `That is more than ${whole(MAX_CHARACTERS)} characters. ${ASK_GIT}`;
  if (author.length > HISTORY_LIMITS.nameLength || /\p{Cc}/u.test(author.trim()))
    return "Give one login as the author.";
  if (Math.max(title.length, labels.length) > MAX_FIELD_LENGTH) {
    return `The title and the labels may each have ${whole(MAX_FIELD_LENGTH)} characters at most.`;
  }
  const digits = lines.replace(/[\s,]/g, "");
  if (!/^\d{0,9}$/.test(digits)) return "Give the lines changed as a whole number, or leave them out.";
  return {
    paths,
    author,
    viewer,
    title: title.trim() || undefined,
    labels: labels.trim() ? labels.split(",").map((label) => label.trim()) : undefined,
    lines: digits ? Number(digits) : undefined,
  };
}

async function answerTo(
  { services, query }: PageRequest,
  visible: VisibleRepository,
  question: Question,
): Promise<Markup> {
  const answer = await decideWhatIf(services, visible, question);
  if (typeof answer === "string") return <Problem>{answer}</Problem>;
  const { decision, paths, unknown, codeOwners, author } = answer;
  const ranking = {
    decision: await redactForViewer(services, visible, decision),
    repository: visible.repository,
    pickLabel: "Would be asked",
  };
  // Whoever follows the link must get the answer for this author, and not for themselves.
  const fields = { ...query, author: question.author.trim() || author };
  const link = `?${new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1])))}`;
  return (
    <>
      <p>
        Read as {counted(paths.length, "path")}: <Names names={paths} />. The author is{" "}
        {author === GHOST ? "a newcomer" : <bdi>{author}</bdi>}.{" "}
        {link.length <= LONGEST_LINK && <a href={link}>Link to this answer</a>}
      </p>
      {unknown.length > 0 && (
        <p class="alert">
          No pull request in the last year changed <Names names={unknown} />. The ranking goes by nearby paths and
          recent reviews instead.
        </p>
      )}
      {codeOwners.length > 0 && (
        <p>
          GitHub itself would request these code owners, and the bot counts them as reviewers:{" "}
          <Names names={codeOwners} />.
        </p>
      )}
      <Candidates {...ranking} />
      <Excluded {...ranking} />
    </>
  );
}

function Names({ names }: { names: string[] }): Markup {
  return (
    <>
      {names.slice(0, NAMES_SHOWN).map((name, position) => [position > 0 && ", ", <code>{name || "/"}</code>])}
      {names.length > NAMES_SHOWN && ` and ${whole(names.length - NAMES_SHOWN)} more`}
    </>
  );
}
