package sluice.app.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that succeeds unless it throws. */
public abstract class BaseCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    protected abstract void run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        run();
        return ExitCode.OK;
    }

    /** Standard output, which is for the result alone. */
    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final Progress progress() {
        return new Progress(spec.commandLine().getErr());
    }

    /** For flags that make no sense together. */
    protected final ParameterException misuse(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
