import type { Child, PropsWithChildren } from "hono/jsx";
import type { Markup } from "./document.js";

export function Section({ title, lead, children }: PropsWithChildren<{ title: string; lead?: Child }>): Markup {
  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        {lead && <p>{lead}</p>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: PropsWithChildren): Markup {
  return <p class="empty">{children}</p>;
}

/** Draws an alert that says why the viewer's last action failed. */
export function Problem({ children }: PropsWithChildren): Markup {
  return (
    <p class="alert" role="alert">
      {children}
    </p>
  );
}

export function Badge({ tone, children }: PropsWithChildren<{ tone?: "accent" | "good" | "warn" | "bad" }>): Markup {
  return <span class={`badge ${tone ?? ""}`}>{children}</span>;
}

export function Logins({ logins }: { logins: readonly string[] }): Markup {
  return <>{logins.map((login, position) => [position > 0 && ", ", <bdi class="login">{login}</bdi>])}</>;
}

/** Draws a bar for a `share` from 0 to 1. Screen readers skip it, because the same figure is written beside it. */
export function Meter({ share, plain }: { share: number; plain?: boolean }): Markup {
  return (
    <svg class={plain ? "meter plain" : "meter"} aria-hidden="true">
      <rect width={`${(100 * share).toFixed(1)}%`} height="100%" rx="4" />
    </svg>
  );
}

export function Figures({ figures }: { figures: { label: string; value: string; note: string }[] }): Markup {
  return (
    <dl class="figures">
      {figures.map(({ label, value, note }) => (
        <div>
          <dt>{label}</dt>
          <dd>
            <b>{value}</b>
            <span class="muted small">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export interface Column<Row> {
  heading: string;
  cell(row: Row): Child;
  /** A `tight` cell never wraps. On a phone, a `prose` cell takes the whole width and has no heading. */
  fit?: "tight" | "prose";
}

/** A table whose first column names each row, and which folds into cards on a phone. */
export function Records<Row>({ rows, columns }: { rows: readonly Row[]; columns: Column<Row>[] }): Markup {
  const [first, ...others] = columns;
  return (
    <table class="records">
      <thead>
        <tr>
          {columns.map(({ heading }) => (
            <th scope="col">{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            <th scope="row" class={first!.fit}>
              {first!.cell(row)}
            </th>
            {others.map(({ heading, cell, fit }) => (
              <td class={fit} data-label={fit === "prose" ? undefined : heading}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
