package sluice.params;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import sluice.filecoin.OfficialFile;
import sluice.groth16.params.GeneratedMarker;

/** How the files in a folder stand against the official digests. */
public record Inventory(ParameterFolder folder, Digests digests) {
    public enum State {
        OFFICIAL,
        /** Its digest has not been computed since it last changed. */
        UNCHECKED,
        /** Made by {@code params generate}. */
        TEST,
        /** Damaged, incomplete, or from some other setup. */
        WRONG,
        MISSING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** From what is remembered, without reading the file. */
    public State state(OfficialFile file) throws IOException {
        Path path = folder.resolve(file);
        if (!Files.exists(path)) {
            return State.MISSING;
        }
        if (GeneratedMarker.seedOf(path).isPresent()) {
            return State.TEST;
        }
        return digests.remembered(path).map(digest -> judge(file, digest)).orElse(State.UNCHECKED);
    }

    /** Reads the file if its state is not known, or if told to read it again. */
    public State check(OfficialFile file, boolean again, ProgressSink progress) throws IOException {
        State known = state(file);
        if (known == State.MISSING || known == State.TEST || (known != State.UNCHECKED && !again)) {
            return known;
        }
        return judge(file, progress.track("checking " + file, reached -> digests.read(folder.resolve(file), reached)));
    }

    private static State judge(OfficialFile file, String digest) {
        return digest.equals(file.digest()) ? State.OFFICIAL : State.WRONG;
    }
}
