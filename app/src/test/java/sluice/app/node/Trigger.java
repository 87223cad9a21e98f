package sluice.app.node;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files in a node's folder, through which a test and a {@link RiggedServe} signal each other. */
enum Trigger {
    /** Keeps the device in the middle of a WindowPoSt. */
    HOLD_PROOF,
    /** Keeps every transfer from this node at its first chunk. */
    HOLD_CHUNKS,
    /** Set by the node, when either has caught something. */
    HOLDING,
    /** Gives a sticky error in the proof that is held, once. */
    DEVICE_FAULT,
    /** Damages the next chunk that the node sends. */
    CORRUPT_CHUNK;

    void set(Path folder) {
        try {
            Files.writeString(folder.resolve(name()), "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isSet(Path folder) {
        return Files.exists(folder.resolve(name()));
    }

    /** Returns whether it was set. */
    boolean clear(Path folder) {
        return folder.resolve(name()).toFile().delete();
    }
}
