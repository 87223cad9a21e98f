package sluice.params;

import java.io.IOException;
import java.util.function.DoubleConsumer;

/** Where long work on parameter files tells a waiting person how it goes. */
public interface ProgressSink {
    /** Work that reports the fraction of it that is done. */
    @FunctionalInterface
    interface Task<T> {
        T run(DoubleConsumer reached) throws IOException;
    }

    void say(String line);

    <T> T track(String title, Task<T> task) throws IOException;
}
