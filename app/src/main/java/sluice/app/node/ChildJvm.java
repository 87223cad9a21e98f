package sluice.app.node;

import java.util.List;
import sluice.app.config.LotusOptions;
import sluice.cluster.child.JavaCommand;

/** Another {@code sluice} process. */
public final class ChildJvm {
    private ChildJvm() {}

    public static ProcessBuilder sluice(List<String> arguments) {
        return of(Wiring.PLAIN.mainClass(), arguments);
    }

    static ProcessBuilder of(String mainClass, List<String> arguments) {
        ProcessBuilder builder = JavaCommand.of(mainClass, arguments);
        builder.environment().remove(LotusOptions.VARIABLE); // It has a miner's token.
        return builder;
    }
}
