const PURE = "history|ranking|policy|training|backtest|papers|owners";

const mayImportOnly = (folder, allowed) => ({
  name: `${folder}-imports`,
  severity: "error",
  from: { path: `^src/${folder}/` },
  to: { path: "^src/", pathNot: `^src/(${[folder, ...allowed].join("|")})[/.]` },
});

module.exports = {
  forbidden: [
    mayImportOnly("history", []),
    mayImportOnly("ranking", ["history"]),
    mayImportOnly("policy", ["history", "ranking"]),
    mayImportOnly("training", ["history", "ranking", "policy"]),
    mayImportOnly("backtest", ["history", "ranking", "policy", "training", "owners"]),
    mayImportOnly("papers", ["history", "ranking", "policy", "training"]),
    mayImportOnly("owners", ["history", "ranking", "policy"]),
    mayImportOnly("store", [PURE]),
    mayImportOnly("github", [PURE]),
    mayImportOnly("engine", ["history", "ranking", "policy", "github"]),
    mayImportOnly("token", [PURE, "github", "engine", "load-papers"]),
    {
      name: "papers-load-on-request",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/papers/" },
      to: { path: "^src/papers/", dependencyTypesNot: ["dynamic-import", "type-only"] },
    },
    {
      name: "learners-belong-to-the-papers",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/papers/" },
      // The default ranker's calibration solves its equations with ml-matrix, which is no learner.
      to: { path: "node_modules/ml-(?!matrix/)" },
    },
    {
      name: "adapters-import-only-types",
      severity: "error",
      from: { path: "^src/(store|github)/" },
      // The store dates its open reviews by the policy's one rule, knows its agents, and parses a stored config again.
      to: {
        path: "^src/(ranking|policy|training|backtest)/",
        pathNot: "^src/policy/(load|authors|config/schema).ts$",
        dependencyTypesNot: ["type-only"],
      },
    },
    {
      name: "pure-folders-stay-off-the-network",
      severity: "error",
      from: { path: `^src/(${PURE})/` },
      to: { path: "^(https?|net|dns)$|node_modules/(pg|probot|@octokit|graphile-worker|hono)/" },
    },
    {
      name: "product-ships-alone",
      severity: "error",
      from: { path: "^src/" },
      to: { path: "^(stand-in|demo|bench|scripts|test)/" },
    },
    {
      name: "no-cycles-between-folders",
      severity: "error",
      scope: "folder",
      from: { path: "^src/" },
      to: { circular: true },
    },
    {
      name: "no-type-cycles-in-cli-or-policy",
      severity: "error",
      from: { path: "^src/(cli|policy)/" },
      to: { circular: true },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
