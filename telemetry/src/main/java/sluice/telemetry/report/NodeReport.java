package sluice.telemetry.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.CoordinatorStatus;
import sluice.actors.protocol.Status.FinalizerStatus;
import sluice.actors.protocol.Status.GatewayStatus;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.actors.protocol.Status.SynthStatus;
import sluice.actors.protocol.Status.TransferStatus;
import sluice.actors.protocol.Wire;
import sluice.actors.vitals.Failure;
import sluice.cluster.child.ChildStatus;
import sluice.telemetry.jobs.Workload;

/**
 * What one process says of itself, each second and when it is asked.
 *
 * @param process new each time that the process starts
 * @param sequence higher for each later report of that process
 * @param at milliseconds since 1970 by its own clock, as are its other times
 * @param stale the actors that did not answer in time, whose statuses are those that they last gave
 * @param faults why its {@code /healthz} fails, if it does
 * @param jobs null without the gateway role, as is {@code health}
 */
public record NodeReport(
        String name,
        String process,
        long sequence,
        long at,
        Host.Life life,
        Memory memory,
        @Nullable Long certificateExpiry,
        List<ChildStatus> children,
        List<Actor> actors,
        Statuses statuses,
        Set<String> stale,
        List<String> faults,
        @Nullable Workload jobs,
        @Nullable GatewayHealth health)
        implements Wire {
    /** The runtime's bytes are what the JVM has committed, for its heap and its code. */
    public record Memory(long pid, long residentBytes, long runtimeBytes) {
        public static Memory ofThisProcess() {
            MemoryMXBean jvm = ManagementFactory.getMemoryMXBean();
            try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
                return new Memory(
                        ProcessHandle.current().pid(),
                        status.filter(line -> line.startsWith("VmRSS:"))
                                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                                .sum(),
                        jvm.getHeapMemoryUsage().getCommitted()
                                + jvm.getNonHeapMemoryUsage().getCommitted());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** The rate and the mean handling time are those of the last few seconds. */
    public record Actor(
            String path,
            String party,
            State state,
            int mailbox,
            long handled,
            double perSecond,
            double handlingMicros,
            long delayMillis,
            int restarts,
            @Nullable Failure lastFailure) {
        public enum State {
            RUNNING,
            STUCK,
            STOPPED
        }
    }

    /** The statuses by type, so that no class name crosses the network. */
    public record Statuses(
            List<GpuStatus> devices,
            List<SynthStatus> synths,
            List<GatewayStatus> gateways,
            List<FinalizerStatus> finalizers,
            List<CoordinatorStatus> coordinators,
            List<TransferStatus> transfers) {
        public static Statuses of(Collection<? extends Status> all) {
            return new Statuses(
                    only(GpuStatus.class, all),
                    only(SynthStatus.class, all),
                    only(GatewayStatus.class, all),
                    only(FinalizerStatus.class, all),
                    only(CoordinatorStatus.class, all),
                    only(TransferStatus.class, all));
        }

        public Stream<Status> all() {
            return Stream.of(devices, synths, gateways, finalizers, coordinators, transfers)
                    .flatMap(List::stream);
        }

        private static <T> List<T> only(Class<T> type, Collection<? extends Status> all) {
            return all.stream().filter(type::isInstance).map(type::cast).toList();
        }
    }
}
