package sluice.app.node;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sluice.app.config.ChainOptions;
import sluice.app.config.LotusOptions;

/** Another {@code sluice} process, on this one's runtime, jars and options. */
public final class ChildJvm {
    private ChildJvm() {}

    public static ProcessBuilder sluice(List<String> arguments) {
        return of(Wiring.PLAIN.mainClass(), arguments);
    }

    static ProcessBuilder of(String mainClass, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command);
        // These have Lotus's tokens.
        builder.environment().keySet().removeAll(List.of(LotusOptions.VARIABLE, ChainOptions.VARIABLE));
        return builder;
    }
}
