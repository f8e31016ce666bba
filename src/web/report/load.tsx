import type { Assessment } from "../../backtest/assessment.js";
import { compareLoads, type PersonLoad } from "../../backtest/loads.js";
import { type Column, Meter, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted, whole } from "../components/format.js";

const PEOPLE_SHOWN = 15;

export function Load({ assessment }: { assessment: Assessment }): Markup {
  const loads = compareLoads(assessment);
  const most = Math.max(...loads.flatMap(({ reviewed, replayed, obeyed }) => [reviewed, replayed, obeyed]));
  const column = (heading: string, key: Exclude<keyof PersonLoad, "login">): Column<PersonLoad> => ({
    heading,
    fit: "tight",
    cell: (load) => [<Meter share={load[key] / most} plain={key === "reviewed"} />, whole(load[key])],
  });
  const columns: Column<PersonLoad>[] = [
    { heading: "Person", cell: ({ login }) => <bdi>{login}</bdi> },
    column("Real reviews", "reviewed"),
    ...(assessment.obeyed ? [column("Requests, simulated", "obeyed")] : []),
    column(`Requests, replayed at count: ${assessment.count.configured}`, "replayed"),
  ];
  const others = loads.slice(PEOPLE_SHOWN);
  return (
    <Section
      title="Review load"
      lead={`What each person did review, and how often the bot would have asked them.${assessment.obeyed ? " The simulation gives each pull request as many reviewers as it really had." : ""}`}
    >
      <Records rows={loads.slice(0, PEOPLE_SHOWN)} columns={columns} />
      {others.length > 0 && (
        <details>
          <summary>{counted(others.length, "more person", "more people")}</summary>
          <Records rows={others} columns={columns} />
        </details>
      )}
    </Section>
  );
}
