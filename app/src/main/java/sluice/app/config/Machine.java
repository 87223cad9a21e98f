package sluice.app.config;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * What this process may use of its machine.
 *
 * @param memoryBytes the machine's memory, or its cgroup's limit if that is lower
 * @param cores likewise bounded by the cgroup's quota and the affinity mask
 */
public record Machine(long memoryBytes, int cores) {
    /** The JVM reads the limits of both cgroup versions, a systemd unit's included. */
    public static Machine local() {
        return new Machine(
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize(),
                Runtime.getRuntime().availableProcessors());
    }
}
