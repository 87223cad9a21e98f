package sluice.app;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import sluice.app.bench.BenchCommand;
import sluice.app.cli.Failures;
import sluice.app.cli.Version;
import sluice.app.cluster.ClusterCommand;
import sluice.app.cluster.CompareCommand;
import sluice.app.cluster.RouteCommand;
import sluice.app.cluster.UsageCommand;
import sluice.app.doctor.DoctorCommand;
import sluice.app.node.ConfigCommand;
import sluice.app.node.ServeCommand;
import sluice.app.params.ParamsCommand;
import sluice.app.proof.CircuitCommand;
import sluice.app.proof.DemoCommand;
import sluice.app.proof.FixtureCommand;
import sluice.app.proof.InspectCommand;
import sluice.app.proof.ProveCommand;
import sluice.app.proof.VerifyCommand;
import sluice.app.qualify.QualifyCommand;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.SectorSize;
import sluice.groth16.SluiceException;
import sluice.simulator.SimulateCommand;

/** The {@code sluice} command. Reports go to standard output; progress and errors go to standard error. */
@Command(
        name = "sluice",
        description = "Proves Filecoin's Groth16 SNARKs, on one box or across a cluster.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        usageHelpAutoWidth = true,
        sortOptions = false)
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            ServeCommand.class,
            ClusterCommand.class,
            RouteCommand.class,
            CompareCommand.class,
            UsageCommand.class,
            ProveCommand.class,
            VerifyCommand.class,
            InspectCommand.class,
            ParamsCommand.class,
            DoctorCommand.class,
            QualifyCommand.class,
            ConfigCommand.class,
            BenchCommand.class,
            CircuitCommand.class,
            FixtureCommand.class,
            SimulateCommand.class,
            CompletionCommand.class);

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine(arguments).execute(arguments));
    }

    /**
     * Exits with 1 for work that failed and 2 for a command line that makes no sense. If the arguments start with a
     * command's name it has only that one, since setting up the others would delay every start.
     */
    static CommandLine commandLine(String... arguments) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        var root = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(root::addSubcommand);
        return root.registerConverter(ProofKind.class, converter(ProofKind::parse))
                .registerConverter(CircuitId.class, converter(CircuitId::parse))
                .registerConverter(SectorSize.class, converter(Main::sectorSize))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((problem, _) -> refuse(problem))
                .setExecutionExceptionHandler((failure, command, _) -> report(failure, command));
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (SluiceException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static SectorSize sectorSize(String text) {
        return Arrays.stream(SectorSize.values())
                .filter(size -> size.title().equalsIgnoreCase(text) || size.id().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new SluiceException("'" + text + "' is not 2KiB, 8MiB, 512MiB, 32GiB or 64GiB"));
    }

    private static int refuse(ParameterException problem) {
        CommandLine command = problem.getCommandLine();
        command.getErr()
                .printf(
                        "sluice: %s (see '%s --help')%n",
                        problem.getMessage(), command.getCommandSpec().qualifiedName());
        return CommandLine.ExitCode.USAGE;
    }

    private static int report(Throwable failure, CommandLine command) {
        Throwable cause = unwrap(failure);
        switch (cause) {
            case SluiceException e -> command.getErr().println("sluice: " + e.getMessage());
            case IOException e -> command.getErr().println("sluice: " + Failures.describe(e));
            // Anything else is a bug, and its stack trace is what a report of it needs.
            default -> cause.printStackTrace(command.getErr());
        }
        return CommandLine.ExitCode.SOFTWARE;
    }

    private static Throwable unwrap(Throwable failure) {
        boolean wrapper = failure instanceof CompletionException
                || failure instanceof ExecutionException
                || failure instanceof UncheckedIOException;
        return wrapper && failure.getCause() != null ? unwrap(failure.getCause()) : failure;
    }
}
