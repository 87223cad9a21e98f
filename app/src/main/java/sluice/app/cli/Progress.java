package sluice.app.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import sluice.params.ProgressSink;

/** Tells a waiting person what is going on, in whole lines that also read well in a log. */
public final class Progress implements ProgressSink {
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    private final PrintWriter err;

    public Progress(PrintWriter err) {
        this.err = err;
    }

    @Override
    public void say(String line) {
        err.println(line);
        err.flush();
    }

    @Override
    public <T> T track(String title, Task<T> task) throws IOException {
        return during(title, step -> task.run(step::reached));
    }

    /** Work that may say how far it has come. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Step step) throws IOException;
    }

    /** Runs the work, with a line every ten seconds and, if there were any, one at its end. Quick work is silent. */
    public <T> T during(String title, Work<T> work) throws IOException {
        var step = new Step(title);
        Thread ticker = Thread.ofPlatform().daemon().name("progress").start(step::tick);
        try {
            T result = work.run(step);
            if (step.announced) {
                say(String.format(Locale.ROOT, "%s: done in %.1f s", title, step.watch.seconds()));
            }
            return result;
        } finally {
            ticker.interrupt();
        }
    }

    public final class Step {
        private final String title;
        private final Stopwatch watch = Stopwatch.start();
        private volatile String position = "";
        private volatile boolean announced;

        private Step(String title) {
            this.title = title;
        }

        /** May be called from any thread, as often as is convenient. */
        public void reached(double fraction) {
            position = (int) (100 * fraction) + "%, ";
        }

        private void tick() {
            try {
                Thread.sleep(Duration.ofSeconds(2));
                while (true) {
                    announced = true;
                    say(title + ": " + position + Math.round(watch.seconds()) + " s");
                    Thread.sleep(INTERVAL);
                }
            } catch (InterruptedException _) {
                // The work has ended.
            }
        }
    }
}
