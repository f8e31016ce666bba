import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** For 127.0.0.1. The certificate is its own authority, at `path`. */
export function selfSignedCertificate(folder) {
  const [keyPath, path] = [join(folder, "key.pem"), join(folder, "authority.pem")];
  const options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...options, "-keyout", keyPath, "-out", path], { stdio: "ignore" });
  return { key: readFileSync(keyPath), cert: readFileSync(path), path };
}
