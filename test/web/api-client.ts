export const API_TOKEN = "token-for-the-api";

/** Calls the API. `path` may also be a whole address, such as a list's `next`. */
export async function callApi(appUrl: string, path: string, method = "GET", body?: unknown) {
  const response = await fetch(path.startsWith("/") ? `${appUrl}/api/v1${path}` : path, {
    method,
    headers: { authorization: `Bearer ${API_TOKEN}` },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  const text = await response.text();
  return { status: response.status, text, body: text && JSON.parse(text) };
}
