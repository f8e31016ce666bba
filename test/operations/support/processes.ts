import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));

export const REPLICA = [fromHere("replica-main.mjs")];
export const SERVE = [fromHere("../../../dist/cli/main.js"), "serve"];

const running = new Set<{ kill(signal): Promise<unknown> }>();

/** The built app in a process of its own. Rejects with the output if it exits before it listens. */
export async function startProcess(command, env) {
  const child = spawn(process.execPath, command, {
    // Away from any .env file of the developer's.
    cwd: env.DATA_DIR ?? tmpdir(),
    env: { HOST: "127.0.0.1", PORT: "0", ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const output: string[] = [];
  const exited = once(child, "close").then(([code, signal]) => code ?? signal);
  const handle = {
    output,
    pid: child.pid,
    /** Resolves to the exit code, or else the signal that ended the process. */
    kill(signal) {
      running.delete(handle);
      child.kill(signal);
      return exited;
    },
  };
  running.add(handle);
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      output.push(line);
      if (line.includes('"url":')) resolve(JSON.parse(line).url);
    });
    exited.then((code) => reject(new Error(`Exited with ${code}: ${output.join("\n")}`)));
  });
  return { ...handle, url, webhookUrl: `${url}/api/github/webhooks` };
}

export function killProcesses() {
  return Promise.all([...running].map((each) => each.kill("SIGKILL")));
}
