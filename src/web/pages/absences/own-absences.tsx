// The page on which people book and cancel their own absences. It shows nobody else's, so outside collaborators have it too.

import { z } from "zod";
import { findAccountById, saveAccounts } from "../../../store/people.js";
import type { Owner } from "../../auth/viewers.js";
import { Empty, Problem, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { Breadcrumb, Frame } from "../frame.js";
import { absencesPath, type FormResult, ownerNamedIn, type PageRequest } from "../page.js";
import { bookAbsence, cancelAbsence, readBookingsOf } from "./absences.js";
import { describeDays } from "./away.js";

const optionalDate = z.iso.date().optional();
const datesSchema = z.object({ from: optionalDate, until: optionalDate });

export async function absencesPage(request: PageRequest): Promise<Markup | undefined> {
  const owner = ownerNamedIn(request);
  return owner && draw(request, owner);
}

export async function absencesForm(request: PageRequest): Promise<FormResult | undefined> {
  const owner = ownerNamedIn(request);
  if (!owner) return undefined;
  const problem = await carryOut(request, owner);
  return problem ? { refusal: await draw(request, owner, problem) } : { next: absencesPath(request.site, owner) };
}

/** Books or cancels the absence in the form. Returns a sentence that says what is wrong, or undefined on success. */
async function carryOut({ services, viewer, query }: PageRequest, owner: Owner): Promise<string | undefined> {
  if (query.cancel !== undefined) {
    const wasFound = await cancelAbsence(services, owner, query.cancel, viewer);
    return wasFound ? undefined : "That absence has already ended, or been cancelled.";
  }
  const dates = datesSchema.safeParse({
    from: query.from?.trim() || undefined,
    until: query.until?.trim() || undefined,
  });
  if (!dates.success) return "Write each day as year, month and day, such as 2026-06-30.";
  const { sql } = services.database;
  await saveAccounts(sql, [{ id: viewer.id, login: viewer.login }]);
  if (!(await findAccountById(sql, viewer.id)))
    return "Your data was erased, so nothing is stored about you, and the bot never asks you to review.";
  const booked = await bookAbsence(services, owner, viewer, dates.data);
  return typeof booked === "string" ? booked : undefined;
}

async function draw(request: PageRequest, owner: Owner, problem?: string): Promise<Markup> {
  const { services, site, viewer, query } = request;
  const bookings = await readBookingsOf(services, owner, viewer);
  const now = services.clock();
  const path = absencesPath(site, owner);
  return (
    <Frame request={request} title={`Your absences in ${owner.login}`}>
      <header>
        <Breadcrumb request={request} owner={owner} here="Your absences" />
        <h1>Your absences</h1>
        <p class="muted">While you are away, the bot does not ask you to review in any repository of {owner.login}.</p>
      </header>
      {problem && <Problem>{problem}</Problem>}
      <Section title="Booked" lead="An absence that is written in a config is not listed here. Change it in that file.">
        {bookings.length === 0 ? (
          <Empty>You have no absence booked.</Empty>
        ) : (
          <ul class="list">
            {bookings.map((booking) => {
              const days = describeDays(booking, now);
              const action = booking.from <= now ? "End now" : "Cancel";
              return (
                <li>
                  <form class="row" method="post" action={path}>
                    <span>Away {days}</span>{" "}
                    <button
                      type="submit"
                      class="quiet"
                      name="cancel"
                      value={booking.id}
                      aria-label={`${action}: ${days}`}
                    >
                      {action}
                    </button>
                  </form>
                </li>
              );
            })}
          </ul>
        )}
      </Section>
      <Section
        title="Book an absence"
        lead="Both days are included. They are days in your time zone if the config gives you one, and otherwise in UTC."
      >
        <form class="lookup" method="post" action={path}>
          <label>
            First day (today if empty)
            <input type="date" name="from" value={query.from} />
          </label>
          <label>
            Last day (no end if empty)
            <input type="date" name="until" value={query.until} />
          </label>
          <button type="submit">Book</button>
        </form>
      </Section>
    </Frame>
  );
}
