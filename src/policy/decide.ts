// This folder holds the bot's rules: who can be asked, who is picked, whose turn it is, and what each reader may be
// told. It is pure, so the app, the Action, the command line and the backtest all get the same answers.
//
// This file makes one decision: it ranks people, picks among them, and gathers the evidence. `review-state/` says when
// a decision is due, `picking/` does the picking, `config/` reads the config, and `output/` puts the result into words.

import type { Login } from "../history/types.js";
import { gatherEvidence } from "../ranking/evidence.js";
import type { Candidate, Query } from "../ranking/ranker.js";
import type { Codeowners } from "./codeowners.js";
import type { DecisionInput } from "./facts.js";
import { NameResolver } from "./name-resolver.js";
import { pickAssignees } from "./picking/assignees.js";
import { CandidatePool, commandTeam } from "./picking/candidate-pool.js";
import { Chooser } from "./picking/chooser.js";
import { type Picking, pickReviewers } from "./picking/picking.js";
import { relatedPeople } from "./picking/related-pulls.js";
import { buildQuery } from "./query.js";
import { ownerLinesOf } from "./requirements.js";
import { withPrompterAsAuthor } from "./review-state/involvement.js";
import { ReviewerSet } from "./reviewer-set.js";
import { applyingRules } from "./rules.js";
import { skipReason } from "./skip.js";
import type { Considered, Decision, Warning } from "./types.js";
import { configFor, warningsAboutNames, warningsAboutPatterns } from "./warnings.js";

/** Evidence is gathered for the picks, and for this many of the best people who could be asked. */
const EXPLAINED_CANDIDATES = 10;

/**
 * Ranks people for a pull request and picks its reviewers. It returns a decision with `skip` set, and ranks nobody, if
 * the bot is off or if the config skips the pull request and this is its first decision.
 */
export function decide(input: DecisionInput): Decision {
  const { index, config, situation } = input;
  const facts = { ranker: config.ranker, filesPartial: situation.filesPartial };
  const skip = skipReason(config, situation.pull, situation.draft, situation.directory);
  if (skip && (skip.kind === "off" || situation.goal.kind === "fill")) {
    return { ...facts, skip, candidates: [], picks: [], teamPicks: [], assignees: [], warnings: [] };
  }

  const { query, picking, candidates, outcome } = rankAndPick(input);
  const { picks, teamPicks } = picking.reviewerSet;
  if (input.evidence !== false) {
    const best = candidates.filter((candidate) => !candidate.exclusion).slice(0, EXPLAINED_CANDIDATES);
    const evidence = gatherEvidence(index, query, new Set([...picks, ...best].map(({ login }) => login)));
    for (const candidate of candidates) candidate.evidence = evidence.get(candidate.login) ?? [];
  }
  const { waitsFor } = picking;
  return {
    ...facts,
    candidates,
    picks,
    teamPicks,
    assignees: pickAssignees(picking),
    warnings: warningsOf(picking, input.codeowners),
    ...outcome,
    ...(input.evidence !== false && { similarPulls: input.ranker.similarPulls?.(query) }),
    ...(waitsFor.size > 0 && { waitsFor: [...waitsFor] }),
  };
}

/**
 * Returns one person's score, evidence, and why they were or were not picked. Someone whom the ranker did not find has
 * a score of 0. `login` may be in any letter case, with or without "@".
 */
export function explainPerson(input: DecisionInput, login: string): Considered {
  const { query, picking, candidates } = rankAndPick(input);
  const person = picking.candidatePool.candidate(login);
  const considered = candidates.find((candidate) => candidate.login === person.login) ?? consider(picking, person);
  return { ...considered, evidence: gatherEvidence(input.index, query, [person.login]).get(person.login) ?? [] };
}

function rankAndPick(input: DecisionInput): {
  query: Query;
  picking: Picking;
  candidates: Considered[];
  outcome: ReturnType<typeof pickReviewers>;
} {
  const { index, ranker, config, codeowners, situation } = input;
  const asPrompted = { ...situation, pull: withPrompterAsAuthor(situation) };
  const query = buildQuery(index, config, asPrompted, codeowners);
  const ranking = ranker.rank(query);
  const resolver = new NameResolver(config, situation.directory);
  const candidatePool = new CandidatePool(config, situation, resolver, ranking);
  const reviewerSet = new ReviewerSet({
    config,
    situation,
    resolver,
    ownerLines: ownerLinesOf(codeowners, situation.pull.files),
    eligibility: candidatePool.eligibility,
  });
  // A learner comes on top of the count, which a rule or the branch's rules may have raised for this pull request.
  const withCount = { ...config, count: reviewerSet.count };
  const chooser = new Chooser({ index, query, config: withCount, situation: asPrompted, candidatePool });
  const picking = {
    config,
    situation,
    resolver,
    candidatePool,
    reviewerSet,
    chooser,
    related: relatedPeople(index, config, situation),
    waitsFor: new Set<Login>(),
  };
  const outcome = pickReviewers(picking);

  const everyone = new Set([...ranking, ...reviewerSet.picks.map(({ login }) => candidatePool.candidate(login))]);
  const candidates = Array.from(everyone, (candidate) => consider(picking, candidate));
  return { query, picking, candidates, outcome };
}

function consider({ candidatePool, reviewerSet, chooser }: Picking, candidate: Candidate): Considered {
  const picked = reviewerSet.picks.some(({ login }) => login === candidate.login);
  const exclusion = picked ? undefined : candidatePool.exclusionOf(candidate.login);
  if (exclusion) return { ...candidate, evidence: [], exclusion };
  const reason = chooser.reasonFor(candidate.login);
  return { ...candidate, evidence: [], ...(reason && { reason }) };
}

function warningsOf({ config, situation, resolver }: Picking, codeowners: Codeowners | undefined): Warning[] {
  const asked = commandTeam(situation, resolver);
  const applying = applyingRules(config, situation.pull, resolver, situation.reviewers.prompter);
  return [
    ...warningsAboutPatterns(config, codeowners, situation.pull.files),
    ...warningsAboutNames(configFor(config, applying), situation.directory),
    ...(asked && !asked.known ? [{ kind: "unknown-team" as const, team: asked.name }] : []),
  ];
}
