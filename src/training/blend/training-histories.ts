import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import type { PullRequest } from "../../history/types.js";

/** A history that the shipped weights were trained on. */
export interface TrainingHistory {
  /** Its file is NAME.jsonl.gz. */
  name: string;
  repository: string;
  /** The fold whose weights never saw it. An organisation's repositories share one, since they share people and habits. */
  fold: number;
  /** The start of paths that only this repository has, by which its history is known under any file name. */
  landmark: string;
}

export const FOLDS: number[] = [1, 2, 3, 4];

export const TRAINING_HISTORIES: TrainingHistory[] = (
  [
    ["bmcweb", "openbmc/bmcweb", 1, "redfish-core/lib/"],
    ["jgit", "eclipse-jgit/jgit", 1, "org.eclipse.jgit/src/"],
    ["meta-rocksdb", "facebook/rocksdb", 1, "include/rocksdb/"],
    ["meta-velox", "facebookincubator/velox", 1, "velox/exec/"],
    ["react", "facebook/react", 1, "packages/react-reconciler/src/"],
    ["bitcoin", "bitcoin/bitcoin", 2, "src/qt/bitcoin"],
    ["comm", "CommE2E/comm", 2, "services/tunnelbroker/"],
    ["cue", "cue-lang/cue", 2, "cmd/cue/cmd/"],
    ["odl-netconf", "opendaylight/netconf", 2, "restconf/restconf-"],
    ["secp256k1", "bitcoin-core/secp256k1", 2, "include/secp256k1"],
    ["django", "django/django", 3, "django/db/models/"],
    ["fdio-vpp", "FDio/vpp", 3, "src/vnet/"],
    ["khan-perseus", "Khan/perseus", 3, "packages/perseus/src/"],
    ["onap-cps", "onap/cps", 3, "cps-service/src/main/java/org/onap/"],
    ["electron", "electron/electron", 4, "shell/browser/api/"],
    ["gitlab-runner", "gitlabhq/gitlab-runner", 4, "executors/kubernetes/"],
    ["scala", "scala/scala", 4, "src/compiler/scala/tools/nsc/"],
    ["spdk", "spdk/spdk", 4, "include/spdk/"],
  ] as const
).map(([name, repository, fold, landmark]) => ({ name, repository, fold, landmark }));

/** The training history that these pull requests belong to or continue, if any. `source` is "OWNER/REPO" or a file. */
export function trainingHistoryOf(pulls: readonly PullRequest[], source: string = ""): TrainingHistory | undefined {
  const given = source.toLowerCase();
  return (
    TRAINING_HISTORIES.find(
      ({ name, repository }) => given === repository.toLowerCase() || basename(given).startsWith(`${name}.jsonl`),
    ) ??
    TRAINING_HISTORIES.find(({ landmark }) =>
      pulls.some(({ files }) => files.some((path) => path.startsWith(landmark))),
    )
  );
}

/** The file of weights that were trained without one fold's histories. */
export function foldWeightsPath(fold: number): string {
  return fileURLToPath(new URL(`../../../weights/weights-without-fold-${fold}.json`, import.meta.url));
}
