package sluice.filecoin;

import java.util.List;
import java.util.Locale;
import sluice.groth16.SluiceException;

/** The four things that a storage provider proves. */
public enum ProofKind {
    POREP("PoRep", "porep", "porep-c2", "seal-commit"),
    SNAP("SnapDeals", "snap", "snap-deals", "update"),
    WINDOW_POST("WindowPoSt", "wpost", "window-post", "windowpost"),
    WINNING_POST("WinningPoSt", "winning", "winning-post", "winningpost");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> names;

    ProofKind(String title, String... names) {
        this.title = title;
        this.names = List.of(names);
    }

    /** Takes every name that cuzk-bench's {@code --type} takes, in any case. */
    public static ProofKind parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        for (ProofKind kind : values()) {
            if (kind.names.contains(name)) {
                return kind;
            }
        }
        throw new SluiceException("unknown proof type '" + text + "': use porep, snap, wpost or winning");
    }

    /** The short name, as in a circuit id: {@code wpost}. */
    public String id() {
        return names.getFirst();
    }

    /** The name in prose: {@code WindowPoSt}. */
    public String title() {
        return title;
    }

    public boolean isPost() {
        return this == WINDOW_POST || this == WINNING_POST;
    }
}
