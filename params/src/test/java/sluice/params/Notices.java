package sluice.params;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps what a person would have been told. */
public record Notices(List<String> lines) implements ProgressSink {
    public Notices() {
        this(new ArrayList<>());
    }

    @Override
    public void say(String line) {
        lines.add(line);
    }

    @Override
    public <T> T track(String title, Task<T> task) throws IOException {
        return task.run(_ -> {});
    }
}
