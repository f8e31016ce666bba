// This folder has the checks of `reviewgraph doctor`. Each returns diagnoses, which the command prints one to a line.

export interface Diagnosis {
  subject: string;
  detail: string;
  /** What the operator should do. It is present only if something is wrong. */
  fix?: string;
}
