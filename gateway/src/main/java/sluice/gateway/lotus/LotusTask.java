package sluice.gateway.lotus;

import java.util.Arrays;
import java.util.Locale;
import sluice.filecoin.ProofKind;
import sluice.groth16.SluiceException;

/** The tasks of a lotus-miner that are proofs. */
public enum LotusTask {
    C2(ProofKind.POREP, "seal/v0/commit/2", "SealCommit2"),
    PR2(ProofKind.SNAP, "seal/v0/provereplicaupdate/2", "ProveReplicaUpdate2"),
    WPOST(ProofKind.WINDOW_POST, "post/v0/windowproof", "GenerateWindowPoSt"),
    WINNING(ProofKind.WINNING_POST, "post/v0/winningproof", "GenerateWinningPoSt");

    private final ProofKind kind;
    private final String taskType;
    private final String method;

    LotusTask(ProofKind kind, String taskType, String method) {
        this.kind = kind;
        this.taskType = taskType;
        this.method = method;
    }

    public static LotusTask parse(String text) {
        return Arrays.stream(values())
                .filter(task -> task.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new SluiceException("'" + text + "' is not a task: use c2, pr2, wpost or winning"));
    }

    public ProofKind kind() {
        return kind;
    }

    /** Its name in the miner's scheduler. */
    String taskType() {
        return taskType;
    }

    /** What the miner calls to have it done. */
    String method() {
        return method;
    }

    /** A worker joins just one of a miner's three schedulers, so Sluice registers once for each. */
    String scheduler() {
        return kind.isPost() ? toString() : "sealing";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
