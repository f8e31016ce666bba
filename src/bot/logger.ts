import { type DestinationStream, destination, type Logger, pino } from "pino";

const STANDARD_ERROR = 2;
const MAX_UNWRITTEN_BYTES = 1024 * 1024;

/** Returns a stream that ignores failed writes, so that a log file on a full disk does not end the process. */
function standardError(): DestinationStream {
  return destination({ dest: STANDARD_ERROR, sync: true, maxLength: MAX_UNWRITTEN_BYTES }).on("error", () => {});
}

export function createLogger(level: string, stream: DestinationStream = standardError()): Logger {
  // Errors from Octokit and pg carry whole requests and connection settings, so only these fields are logged.
  const err = ({ name, message, stack, status, code }: Error & { status?: number; code?: string }): object => ({
    name,
    message,
    status,
    code,
    stack,
  });
  return pino({ level, serializers: { err } }, stream);
}
