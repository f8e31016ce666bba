import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";

const MEGABYTE = 1024 * 1024;
/** GitHub never sends more. */
const MAX_BYTES = 25 * MEGABYTE;
/** Nearly every delivery is far smaller, and these are never turned away for want of room. */
const USUAL_BYTES = MEGABYTE / 2;
/** A body must be read before its signature can be checked, so anyone can make the app hold one. */
const MAX_BYTES_HELD = 2 * MAX_BYTES;

let bytesHeld = 0;

/** A delivery's body, within the limits on one body and on all the large ones being read at once. */
export async function readBody(request: IncomingMessage): Promise<{ text: string } | "oversized" | "crowded"> {
  const declared = Number(request.headers["content-length"]);
  if (declared <= USUAL_BYTES) return { text: await text(request) };
  if (declared > MAX_BYTES) return "oversized";
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    // Destroying the stream would close the connection before the refusal is sent.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      bytesHeld += chunk.length;
      if (size > MAX_BYTES) return "oversized";
      if (size > USUAL_BYTES && bytesHeld > MAX_BYTES_HELD) return "crowded";
      chunks.push(chunk);
    }
    return { text: Buffer.concat(chunks).toString() };
  } finally {
    bytesHeld -= size;
  }
}
