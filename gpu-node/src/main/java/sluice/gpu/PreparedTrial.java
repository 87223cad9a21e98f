package sluice.gpu;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.bulk.Buffer;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.params.PreparedFile;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.Verifier;
import sluice.groth16.shape.Witness;

/**
 * How far one version of a circuit's prepared file is trusted. It has no official digest, and a wrong point in it may
 * spoil only some proofs, so each is checked before it leaves the device. A witness that fails is proved again from the
 * plain parameters. If it then passes, the file is condemned. If not, the file is used again once proofs are sound.
 */
final class PreparedTrial {
    private static final Logger LOG = LoggerFactory.getLogger(PreparedTrial.class);

    private enum Standing {
        TRUSTED,
        SUSPECT,
        CONDEMNED
    }

    private record Evidence(Path file, Verifier verifier) {}

    private final String version;
    /** The slots of the witnesses that failed with the file. */
    private final Set<Buffer> failed = new HashSet<>();

    private Standing standing = Standing.TRUSTED;
    private @Nullable Evidence evidence;

    PreparedTrial(String version) {
        this.version = version;
    }

    String version() {
        return version;
    }

    boolean trusted() {
        return standing == Standing.TRUSTED;
    }

    /** After a load that was allowed to use the file. A backend that could not has said why. */
    void loaded(boolean prepared, ParameterFile parameters) {
        if (prepared) {
            evidence = new Evidence(PreparedFile.beside(parameters.path()), new Verifier(parameters.verifyingKey()));
        } else {
            standing = Standing.CONDEMNED;
        }
    }

    boolean wantsChecks() {
        return standing != Standing.CONDEMNED;
    }

    /** Whether each of the sums proves its witness, or was withheld for a false one. Any thread may ask. */
    List<Boolean> check(List<Witness> witnesses, List<GroupSums> sums) {
        return IntStream.range(0, sums.size())
                .parallel()
                .mapToObj(i -> sums.get(i).equals(GroupSums.NONE) || proves(sums.get(i), witnesses.get(i)))
                .toList();
    }

    /** Takes a batch's checks, and returns false if it must be proved again without the file. */
    boolean judge(List<Buffer> slots, List<Boolean> passed) {
        boolean withFile = trusted();
        for (int i = 0; i < passed.size(); i++) {
            if (withFile && !passed.get(i)) {
                failed.add(slots.get(i));
                standing = Standing.SUSPECT;
            } else if (!withFile && failed.remove(slots.get(i)) && passed.get(i)) {
                condemn();
                return true;
            }
        }
        if (withFile) {
            return trusted();
        }
        failed.removeIf(PreparedTrial::isRetired);
        if (failed.isEmpty() && !passed.contains(false)) {
            standing = Standing.TRUSTED;
        }
        return true;
    }

    private void condemn() {
        standing = Standing.CONDEMNED;
        failed.clear();
        LOG.warn(
                "Proving more slowly, since a proof failed with {} and passed without it; run 'sluice params prepare' again",
                requireNonNull(evidence).file);
    }

    private boolean proves(GroupSums sums, Witness witness) {
        try {
            return requireNonNull(evidence)
                    .verifier
                    .finish(sums, witness.publicInputs())
                    .isPresent();
        } catch (IllegalArgumentException notAFieldElement) {
            return false;
        }
    }

    private static boolean isRetired(Buffer slot) {
        try (Buffer.Loan loan = slot.borrow()) {
            return loan == null;
        }
    }
}
