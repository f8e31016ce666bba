import type { Client } from "../client/client.js";
import { inBatches, query } from "../client/graphql.js";

/** A node that lacks one list, and the selection that reads it. */
interface MissingList {
  node: { id: string };
  selection: string;
}

const MAX_IDS_IN_FIELD = 100;
// GitHub charges a point for each 100 lists and rounds to the nearest, so 149 is the most for one point.
const GAPS_PER_QUERY = 149;

/** Reads each node's selection and adds the result to that node, in place, for as few points of quota as possible. */
export async function fillIn(client: Client, gaps: readonly MissingList[]): Promise<void> {
  await inBatches(gaps, GAPS_PER_QUERY, async (batch) => {
    const fields = intoFields(batch);
    const answer = await query<Record<string, (object | null)[]>>(
      client,
      `query(${fields.map(({ name }) => `$${name}: [ID!]!`).join(" ")}) {
        ${fields.map(({ name, selection }) => `${name}: nodes(ids: $${name}) { ${selection} }`).join(" ")}
      }`,
      Object.fromEntries(fields.map(({ name, nodes }) => [name, nodes.map((node) => node.id)])),
    );
    for (const { name, nodes } of fields) {
      for (const [position, node] of nodes.entries()) Object.assign(node, answer[name]![position]);
    }
    return [];
  });
}

interface Field {
  name: string;
  selection: string;
  nodes: MissingList["node"][];
}

function intoFields(gaps: readonly MissingList[]): Field[] {
  const fields: Field[] = [];
  for (const { node, selection } of gaps) {
    const last = fields.at(-1);
    if (last?.selection === selection && last.nodes.length < MAX_IDS_IN_FIELD) last.nodes.push(node);
    else fields.push({ name: `field${fields.length}`, selection, nodes: [node] });
  }
  return fields;
}
