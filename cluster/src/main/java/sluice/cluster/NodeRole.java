package sluice.cluster;

import java.util.Arrays;
import java.util.Locale;
import sluice.groth16.SluiceException;

/** What a node does. It prints as it is written in settings. */
public enum NodeRole {
    GATEWAY,
    /** May run the Coordinator, and votes when the network splits. */
    COORDINATOR,
    SYNTH,
    GPU;

    public static NodeRole parse(String text) {
        return Arrays.stream(values())
                .filter(role -> role.name().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new SluiceException("'" + text + "' is not gateway, coordinator, synth or gpu"));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
