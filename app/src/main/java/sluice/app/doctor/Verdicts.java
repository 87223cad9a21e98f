package sluice.app.doctor;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.app.cli.Advice;
import sluice.app.cli.Sizes;
import sluice.app.config.Settings;
import sluice.filecoin.CircuitId;
import sluice.gpu.Assessment;
import sluice.gpu.Room;
import sluice.groth16.SluiceException;
import sluice.params.ParameterStore;

/** Whether this machine can prove each circuit that is expected of it, from its devices' own assessments. */
final class Verdicts {
    private static final String OR_NOT_NEEDED = "; or name it in params.not-needed";

    private final Settings settings;
    private final ParameterStore store;
    private final Map<String, Assessment> devices = new LinkedHashMap<>();

    Verdicts(Settings settings, ParameterStore store) {
        this.settings = settings;
        this.store = store;
    }

    /** Returns a finding for each circuit that has files, on that device. */
    List<Finding> add(String device, Assessment assessment) {
        devices.put(device, assessment);
        return store.folder().circuits(Set.of()).stream()
                .map(CircuitId::toString)
                .filter(circuit -> assessment.fitting().containsKey(circuit)
                        || assessment.refusals().containsKey(circuit))
                .map(circuit -> onDevice(circuit + " on " + device, circuit, assessment))
                .toList();
    }

    List<Finding> all() {
        return store.expected().stream().map(this::verdict).toList();
    }

    private static Finding onDevice(String subject, String circuit, Assessment assessment) {
        Room room = assessment.fitting().get(circuit);
        return room == null
                ? Finding.warn(subject, String.valueOf(assessment.refusals().get(circuit)), "")
                : Finding.ok(
                        subject,
                        "can be served, with %s on the card and %s in RAM"
                                .formatted(Sizes.format(room.deviceBytes()), Sizes.format(room.hostBytes())));
    }

    /** It is only a warning where the lack may be meant: other nodes may prove it, or its size is only for tests. */
    private Finding verdict(CircuitId circuit) {
        String name = circuit.toString();
        String subject = "can prove " + name;
        String able = devices.entrySet().stream()
                .filter(device -> device.getValue().fitting().containsKey(name))
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(", "));
        if (!able.isEmpty()) {
            return Finding.ok(subject, "yes, on " + able);
        }
        boolean alone = settings.cluster().bind().isEmpty();
        try {
            var _ = store.proverKey(circuit);
        } catch (SluiceException e) {
            return new Finding(
                    alone && circuit.size().isProduction() ? Finding.Level.FAIL : Finding.Level.WARN,
                    subject,
                    "no: " + e.getMessage(),
                    Advice.fetch(store.folder(), List.of(circuit)) + OR_NOT_NEEDED);
        }
        if (devices.values().stream().anyMatch(device -> device.refusals().containsKey(name))) {
            return Finding.fail(
                    subject,
                    "no: it fits no device",
                    "raise gpu.memory, memory.budget or memory.witnesses, or lower gpu.headroom, or keep less loaded"
                            + (alone ? OR_NOT_NEEDED : "; or leave it out of gpu.circuits"));
        }
        return Finding.warn(
                subject,
                "no: no working device is allowed to serve it",
                "look at gpu.circuits and gpu.per-device" + OR_NOT_NEEDED);
    }
}
