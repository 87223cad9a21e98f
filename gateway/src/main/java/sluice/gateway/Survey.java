package sluice.gateway;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.filecoin.CircuitId;
import sluice.filecoin.SectorSize;
import sluice.gateway.jobs.Readiness;
import sluice.gateway.jobs.Trouble;
import sluice.gateway.store.DataFolder;
import sluice.gateway.store.Journal;
import sluice.gateway.store.Payloads;
import sluice.params.ParameterStore;
import sluice.params.UnusableParametersException;

/** A gateway's look at its own files, before any request needs them. It blocks, and one thread at a time takes it. */
final class Survey {
    private static final Logger LOG = LoggerFactory.getLogger(Survey.class);

    /**
     * What one look found.
     *
     * @param keyIds of the circuits whose key is usable
     * @param keyFaults what is wrong with the others'
     */
    record Findings(
            List<CircuitId> expected,
            Map<CircuitId, String> keyIds,
            Map<CircuitId, String> keyFaults,
            List<Trouble> troubles) {

        /** @param workers why the workers could not prove a circuit under a key */
        List<Readiness> readiness(BiFunction<CircuitId, String, Optional<String>> workers) {
            return expected.stream()
                    .map(circuit -> new Readiness(
                            circuit,
                            Optional.ofNullable(keyFaults.get(circuit))
                                    .or(() -> workers.apply(circuit, keyIds.getOrDefault(circuit, "")))))
                    .toList();
        }
    }

    private final ParameterStore parameters;
    private final DataFolder folder;
    private final Payloads payloads;
    private final Journal journal;

    /** A size stays in use when its files or its last worker go: that is just when an alert is needed. */
    private final Set<SectorSize> sizes = EnumSet.noneOf(SectorSize.class);

    private boolean wasFull;

    Survey(ParameterStore parameters, DataFolder folder, Payloads payloads, Journal journal) {
        this.parameters = parameters;
        this.folder = folder;
        this.payloads = payloads;
        this.journal = journal;
    }

    /** @param offered the circuits that workers offer, and {@code inUse} those of unfinished jobs */
    Findings take(Collection<String> offered, Collection<String> inUse) {
        offered.forEach(circuit -> sizes.add(CircuitId.parse(circuit).size()));
        parameters.folder().circuits(Set.of()).forEach(circuit -> sizes.add(circuit.size()));
        List<CircuitId> expected = parameters.expected(sizes.isEmpty() ? parameters.sizes() : sizes);
        Map<CircuitId, String> keyIds = new HashMap<>();
        Map<CircuitId, String> keyFaults = new HashMap<>();
        Stream.concat(expected.stream(), inUse.stream().map(CircuitId::parse)).forEach(circuit -> {
            try {
                keyIds.put(circuit, parameters.key(circuit).id());
            } catch (UnusableParametersException e) {
                keyFaults.put(circuit, String.valueOf(e.getMessage()));
            }
        });
        return new Findings(expected, keyIds, keyFaults, troubles());
    }

    /** Logs each circuit that could be proved and no longer can, or the reverse. */
    static void logChanges(List<Readiness> before, List<Readiness> now) {
        for (Readiness circuit : now) {
            if (before.stream()
                    .anyMatch(old -> old.circuit().equals(circuit.circuit()) && old.canProve() != circuit.canProve())) {
                circuit.obstacle()
                        .ifPresentOrElse(
                                why -> LOG.warn("{} cannot be proved now: {}", circuit.circuit(), why),
                                () -> LOG.info("{} can be proved now", circuit.circuit()));
            }
        }
    }

    private List<Trouble> troubles() {
        List<Trouble> troubles = new ArrayList<>();
        Optional<String> full = payloads.diskFull();
        if (full.isPresent() && !wasFull) {
            LOG.error("Sealing is refused: {}", full.get());
        }
        wasFull = full.isPresent();
        journal.probe();
        full.map(why -> "Sealing is refused: " + why)
                .or(() -> journal.trouble().map(why -> "The job store cannot be written: " + why))
                .ifPresent(detail -> troubles.add(new Trouble(Trouble.Kind.DISK_FULL, detail)));
        folder.setAside()
                .ifPresent(path -> troubles.add(new Trouble(
                        Trouble.Kind.SET_ASIDE,
                        "Damaged files were moved to " + path + ". Delete that folder when you no longer need it.")));
        return troubles;
    }
}
