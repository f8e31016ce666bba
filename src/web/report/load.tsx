import { frequencies } from "../../backtest/frequencies.js";
import type { Picks } from "../../backtest/result.js";
import type { Login } from "../../history/types.js";
import { type Column, Meter, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted, whole } from "../components/format.js";

const PEOPLE_SHOWN = 15;

/**
 * Draws each person's real reviews beside the bot's requests. Both cover the same pull requests, and have the same
 * total.
 */
export function Load({ real, simulated }: Record<"real" | "simulated", readonly Picks[]>): Markup {
  const reviews = frequencies(real.flatMap(({ picked }) => picked));
  const requests = frequencies(simulated.flatMap(({ picked }) => picked));
  const higher = (login: Login): number => Math.max(reviews.get(login) ?? 0, requests.get(login) ?? 0);
  const people = [...new Set([...reviews.keys(), ...requests.keys()])].sort(
    (one, other) => higher(other) - higher(one),
  );
  const most = higher(people[0]!);
  const column = (heading: string, counts: Map<Login, number>): Column<Login> => ({
    heading,
    fit: "tight",
    cell: (login) => {
      const count = counts.get(login) ?? 0;
      return [<Meter share={count / most} plain={counts === reviews} />, whole(count)];
    },
  });
  const columns: Column<Login>[] = [
    { heading: "Person", cell: (login) => <bdi>{login}</bdi> },
    column("Really reviewed", reviews),
    column("The bot would have asked", requests),
  ];
  const others = people.slice(PEOPLE_SHOWN);
  return (
    <Section
      title="Review load"
      lead="How many pull requests each person reviewed as a regular reviewer, and how many the bot would have given them."
    >
      <Records rows={people.slice(0, PEOPLE_SHOWN)} columns={columns} />
      {others.length > 0 && (
        <details>
          <summary>{counted(others.length, "more person", "more people")}</summary>
          <Records rows={others} columns={columns} />
        </details>
      )}
    </Section>
  );
}
