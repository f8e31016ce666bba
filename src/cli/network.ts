import { readFile } from "node:fs/promises";
import { rootCertificates } from "node:tls";
import { InputError } from "../history/input-error.js";

/**
 * Sends every `fetch` through the proxy that the usual variables name, which Node.js does not do by itself. It also
 * reads NODE_EXTRA_CA_CERTS, which Node.js would miss in a `.env` file.
 */
export async function configureNetwork(env: NodeJS.ProcessEnv): Promise<void> {
  const httpProxy = proxyIn(env, "HTTP_PROXY");
  const httpsProxy = proxyIn(env, "HTTPS_PROXY");
  const authorities = env.NODE_EXTRA_CA_CERTS !== process.env.NODE_EXTRA_CA_CERTS && env.NODE_EXTRA_CA_CERTS;
  if (!httpProxy && !httpsProxy && !authorities) return;
  const tls = authorities ? { ca: [...rootCertificates, await readFile(authorities, "utf8")] } : {};
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  const noProxy = env.no_proxy || env.NO_PROXY;
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy, connect: tls, proxyTls: tls }));
}

/** Returns the proxy's URL, or "" for none. As in curl, the lower-case variable wins and the scheme may be left out. */
function proxyIn(env: NodeJS.ProcessEnv, name: string): string {
  const given = (env[name.toLowerCase()] || env[name] || "").trim();
  const address = given === "" || given.includes("://") ? given : `http://${given}`;
  // The message leaves the value out, since it may hold a password.
  if (address && !URL.canParse(address)) throw new InputError(`${name} must be an address such as http://proxy:3128.`);
  return address;
}
