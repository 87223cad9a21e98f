package sluice.filecoin;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import sluice.groth16.SluiceException;

/** A proof type as the chain registers it. Versions of one kind and size share a circuit, and differ in what it opens. */
public record RegisteredProof(Version version, SectorSize size) {
    /** A run of five numbers, one for each sector size. Seals, updates and PoSts are numbered apart. */
    public enum Version {
        SEAL_V1(ProofKind.POREP, 0, "", "V1"),
        SEAL_V1_1(ProofKind.POREP, 5, "", "V1_1"),
        SEAL_SYNTHETIC(ProofKind.POREP, 10, "", "V1_1_Feat_SyntheticPoRep"),
        SEAL_NON_INTERACTIVE(ProofKind.POREP, 15, "", "V1_2_Feat_NonInteractivePoRep"),
        UPDATE_V1(ProofKind.SNAP, 0, "", "V1"),
        WINNING_V1(ProofKind.WINNING_POST, 0, "Winning", "V1"),
        WINDOW_V1(ProofKind.WINDOW_POST, 5, "Window", "V1"),
        /** Go calls this one V1_1. */
        WINDOW_V1_2(ProofKind.WINDOW_POST, 10, "Window", "V1_2");

        private final ProofKind kind;
        private final int firstNumber;
        private final String prefix;
        private final String suffix;

        Version(ProofKind kind, int firstNumber, String prefix, String suffix) {
            this.kind = kind;
            this.firstNumber = firstNumber;
            this.prefix = prefix;
            this.suffix = suffix;
        }
    }

    /** Every type of the kind, by rising number. */
    public static List<RegisteredProof> all(ProofKind kind) {
        return Arrays.stream(Version.values())
                .filter(version -> version.kind == kind)
                .flatMap(version -> Arrays.stream(SectorSize.values()).map(size -> new RegisteredProof(version, size)))
                .toList();
    }

    public static RegisteredProof of(ProofKind kind, long number) {
        List<RegisteredProof> all = all(kind);
        return all.stream()
                .filter(proof -> proof.number() == number)
                .findFirst()
                .orElseThrow(() -> new SluiceException("registered proof %s is not a %s type: those are %d to %d%s"
                        .formatted(
                                Long.toUnsignedString(number),
                                kind.title(),
                                all.getFirst().number(),
                                all.getLast().number(),
                                productionHint(kind))));
    }

    /** The seal type that a commit-phase-1 output names. */
    public static RegisteredProof sealNamed(String name) {
        return all(ProofKind.POREP).stream()
                .filter(proof -> proof.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new SluiceException(
                        "unknown seal proof type '%.60s'".formatted(name.replaceAll("\\P{Print}", "?"))));
    }

    /** The type that Curio usually sends for the circuit. */
    public static RegisteredProof usual(CircuitId circuit) {
        Version version = switch (circuit.kind()) {
            case POREP -> Version.SEAL_V1_1;
            case SNAP -> Version.UPDATE_V1;
            case WINDOW_POST -> Version.WINDOW_V1_2;
            case WINNING_POST -> Version.WINNING_V1;
        };
        return new RegisteredProof(version, circuit.size());
    }

    public int number() {
        return version.firstNumber + Arrays.asList(SectorSize.values()).indexOf(size);
    }

    /** The name in the Rust crates and in their JSON. */
    public String name() {
        return "StackedDrg" + version.prefix + size.title() + version.suffix;
    }

    /** The circuit that proves this type. Non-interactive PoRep is refused here. */
    public CircuitId circuit() {
        if (version == Version.SEAL_NON_INTERACTIVE) {
            throw new SluiceException(
                    "non-interactive PoRep (" + name() + ") is not supported: it needs proof aggregation");
        }
        return new CircuitId(version.kind, size);
    }

    @Override
    public String toString() {
        return name() + " (" + number() + ")";
    }

    private static String productionHint(ProofKind kind) {
        return Arrays.stream(SectorSize.values())
                .filter(SectorSize::isProduction)
                .map(size -> usual(new CircuitId(kind, size)).number() + " at " + size.title())
                .collect(Collectors.joining(" and ", ", usually ", ""));
    }
}
