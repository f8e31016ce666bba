import { API_TOKEN } from "./site.js";
import { repeat, waitFor } from "./timing.js";

export const VIEWS: number = 10;

/** A path to get, or what to post to the API at each turn. */
type View = string | ((turn: number) => { path: string; body: object });

/** Times each page or API call once cold, and then `VIEWS` times more. */
export async function timeViews(
  url: string,
  cookie: string,
  views: Record<string, View>,
): Promise<Map<string, number[]>> {
  const headers = { cookie, authorization: `Bearer ${API_TOKEN}` };
  const times = new Map<string, number[]>();
  for (const [name, view] of Object.entries(views)) {
    const call = async (turn: number): Promise<void> => {
      const { path, body } = typeof view === "string" ? { path: view, body: undefined } : view(turn);
      const response = await fetch(url + path, { headers, method: body ? "POST" : "GET", body: JSON.stringify(body) });
      await response.text();
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    };
    times.set(name, await repeat(1 + VIEWS, (turn) => waitFor(() => call(turn))));
  }
  return times;
}
