package sluice.gateway.upstream;

import sluice.filecoin.statement.Statement;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.Submission;
import sluice.gateway.upstream.Outcome.Verdict;
import sluice.groth16.SluiceException;

/** What the upstream's proof of a request is held against. It is small, and needs no actor, prover or store. */
sealed interface ProofCheck {
    /** What becomes of an unchecked outcome, given its proof. It blocks. */
    Outcome judge(Outcome outcome, byte[] proof);

    /** It blocks while the request is parsed. */
    static ProofCheck of(ProvingService service, Submission submission) {
        try {
            var _ = submission.request().circuit();
        } catch (SluiceException e) {
            return new Skipped(String.valueOf(e.getMessage()));
        }
        try {
            return new Against(service, service.statement(submission));
        } catch (SluiceException e) {
            return new Unsound(String.valueOf(e.getMessage()));
        }
    }

    record Against(ProvingService service, Statement statement) implements ProofCheck {
        @Override
        public Outcome judge(Outcome outcome, byte[] proof) {
            try {
                return service.verifies(statement, proof)
                        ? outcome.as(Verdict.VERIFIED, "")
                        : outcome.as(Verdict.INVALID, "its proof does not verify");
            } catch (SluiceException noKey) {
                return outcome.as(Verdict.UNCHECKED, String.valueOf(noKey.getMessage()));
            }
        }
    }

    /** The request's own vanilla proofs do not hold, so no proof of it can. */
    record Unsound(String reason) implements ProofCheck {
        @Override
        public Outcome judge(Outcome outcome, byte[] proof) {
            return outcome.as(Verdict.INVALID, "it proved a request that Sluice finds unsound: " + reason);
        }
    }

    /** Sluice had no room for the request, or does not know its type of proof. */
    record Skipped(String reason) implements ProofCheck {
        @Override
        public Outcome judge(Outcome outcome, byte[] proof) {
            return outcome.as(Verdict.UNCHECKED, reason);
        }
    }
}
