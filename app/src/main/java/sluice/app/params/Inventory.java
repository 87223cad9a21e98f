package sluice.app.params;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sluice.app.cli.Progress;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Sizes;
import sluice.app.cli.Table;
import sluice.filecoin.OfficialFile;
import sluice.groth16.params.GeneratedMarker;
import sluice.params.Digests;
import sluice.params.ParameterFolder;

/** How the files in a folder stand against the official digests. */
record Inventory(ParameterFolder folder, Digests digests) {
    enum State {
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
    State state(OfficialFile file) throws IOException {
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
    State check(OfficialFile file, boolean again, Progress progress) throws IOException {
        State known = state(file);
        if (known == State.MISSING || known == State.TEST || (known != State.UNCHECKED && !again)) {
            return known;
        }
        String title = "checking " + file.circuit() + " " + ParameterFolder.extension(file);
        return judge(file, progress.during(title, step -> digests.read(folder.resolve(file), step::reached)));
    }

    void print(List<OfficialFile> files, ReportOptions format, PrintWriter out) throws IOException {
        List<Report> entries = new ArrayList<>();
        List<List<String>> rows = new ArrayList<>();
        for (OfficialFile file : files) {
            State state = state(file);
            long bytes = state == State.MISSING ? 0 : Files.size(folder.resolve(file));
            String circuit = file.circuit().toString();
            entries.add(new Report()
                    .put("circuit", circuit)
                    .put("name", file.name())
                    .put("state", state.toString())
                    .put("bytes", bytes));
            String size = state == State.MISSING ? "" : Sizes.format(bytes);
            rows.add(List.of(circuit, ParameterFolder.extension(file), state.toString(), size));
        }
        if (format.json()) {
            format.print(out, new Report().put("dir", folder.path().toString()).put("files", entries));
        } else {
            out.println(folder.path());
            Table.print(out, rows);
        }
    }

    private static State judge(OfficialFile file, String digest) {
        return digest.equals(file.digest()) ? State.OFFICIAL : State.WRONG;
    }
}
