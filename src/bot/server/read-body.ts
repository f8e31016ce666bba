import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";

const MEGABYTE = 1024 * 1024;
/** GitHub never sends a larger delivery. */
const MAX_BYTES = 25 * MEGABYTE;
/**
 * Nearly every delivery is smaller than this. Such a delivery is never refused, however many large ones are arriving.
 */
const USUAL_BYTES = MEGABYTE / 2;
/**
 * The limit on all bodies together. Anyone can make us hold one, since it is read before its signature can be checked.
 */
const MAX_BYTES_HELD = 2 * MAX_BYTES;

let bytesHeld = 0;

/**
 * Reads a delivery's body. Returns "oversized" past 25 MB, and "crowded" if too many large ones are being read at once.
 */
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
