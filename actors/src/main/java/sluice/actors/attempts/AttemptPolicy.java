package sluice.actors.attempts;

import sluice.actors.model.Credits;

/**
 * How a gateway treats its jobs. Times are in milliseconds.
 *
 * @param credits the Finalizer's: an attempt holds one from its start until its proof is committed
 * @param hedges how many GPU nodes get each WinningPoSt
 * @param deaths a job fails once one partition has been in flight at this many node deaths
 * @param pardon how long a silent node has to show that it is alive, before its death fails a job
 * @param badProofs a job fails once one partition has failed this many pairing checks
 * @param failures a job fails once one partition has failed this often, for any reason but a refusal
 * @param settle how long other nodes have to appear, before one node's refusal of a circuit fails a job
 * @param absence how long a node that is away still counts as able to serve its circuits
 */
public record AttemptPolicy(
        Credits credits, int hedges, int deaths, long pardon, int badProofs, int failures, long settle, long absence) {
    /** A gateway's report grows with its credits, and must fit one message. */
    public static final int MOST_SEALING_CREDITS = 2_048;

    public static final AttemptPolicy DEFAULT =
            new AttemptPolicy(new Credits(16, 32, 512), 2, 2, 60_000, 3, 12, 2_000, 300_000);

    public AttemptPolicy withCredits(Credits newCredits) {
        return new AttemptPolicy(newCredits, hedges, deaths, pardon, badProofs, failures, settle, absence);
    }
}
