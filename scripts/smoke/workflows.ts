import { readFileSync } from "node:fs";

/** Returns the README's workflows by path, with `uses` in the place of its `OWNER/reviewgraph@REF`. */
export function readmeWorkflows(uses = "OWNER/reviewgraph@REF"): Record<string, string> {
  const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
  return Object.fromEntries(
    Array.from(readme.matchAll(/```yaml\n(name: (Reviewgraph[ \w]*)\n.*?)```/gs), ([, text, name]) => [
      `.github/workflows/${name!.toLowerCase().replaceAll(" ", "-")}.yml`,
      text!.replace("OWNER/reviewgraph@REF", uses),
    ]),
  );
}
