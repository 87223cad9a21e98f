package sluice.app.client;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;
import sluice.app.cli.BaseCommand;
import sluice.gateway.cuzk.EngineClient;

/** A command that talks to a running Sluice gateway or cuzk daemon, and prints the lines that cuzk-bench does. */
abstract class ClientCommand extends BaseCommand {
    @Mixin
    private ServerOptions server = new ServerOptions();

    @ParentCommand
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private Supplier<ServerOptions> bench;

    final EngineClient connect() {
        return server.connect(bench.get());
    }

    /** Prints one line. Scripts read these, so numbers look the same in every locale. */
    @FormatMethod
    final void line(String format, Object... values) {
        out().println(String.format(Locale.ROOT, format, values));
        out().flush();
    }
}
