import type { Time } from "../history/time.js";
import { type Client, unless } from "./client/client.js";

// This keeps one search well inside the app's hourly quota. The next sync of pull requests covers anything older.
const MAX_PAGES = 200;
// A delivery that we refuse for good, such as one that is too large, is not asked for again and again.
const MAX_ATTEMPTS = 4;

/** Returns the ids of the deliveries since `since` that never got a 2xx answer, oldest first. */
export async function listMissedDeliveries(app: Client, since: Time): Promise<(number | bigint)[]> {
  const attempts = new Map<string, { id: number | bigint; count: number; arrived: boolean }>();
  let pages = 0;
  for await (const { data } of app.paginate.iterator(app.rest.apps.listWebhookDeliveries, { per_page: 100 })) {
    const recent = data.filter((delivery) => Date.parse(delivery.delivered_at) >= since);
    for (const { guid, id, status_code } of recent) {
      const seen = attempts.get(guid);
      const arrived = (seen?.arrived ?? false) || (status_code >= 200 && status_code < 300);
      attempts.set(guid, { id, count: (seen?.count ?? 0) + 1, arrived });
    }
    if (recent.length < data.length || ++pages === MAX_PAGES) break;
  }
  const missed = [...attempts.values()].filter(({ arrived, count }) => !arrived && count < MAX_ATTEMPTS);
  return missed.map(({ id }) => id).reverse();
}

export async function redeliver(app: Client, deliveryId: number | bigint): Promise<void> {
  // These ids exceed 2^53, so Octokit hands them over as bigint, and takes them back as such.
  await unless([400, 404, 422], app.rest.apps.redeliverWebhookDelivery({ delivery_id: deliveryId as number }));
}
