package sluice.gpu;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Set;
import sluice.actors.model.Credits;
import sluice.actors.model.WorkClass;

/**
 * What a GpuWorker may use and serve. The device's own memory budget is the backend's.
 *
 * @param slots the most witness slots of each class. Sealing needs about twice the batch for the device never to wait
 * @param slotBytes the budget for those slots, which are pinned
 * @param hostBytes the budget for resident parameters in host memory
 * @param batch the most witnesses that are proved together
 * @param circuits those that it may serve; empty for all
 * @param keep those that are loaded at the start and never evicted, besides WinningPoSt's
 * @param idleRelease for a card that other programs share: after this long without work, all that is not kept is
 *     evicted. Zero means never
 * @param watchdog a slice that takes this long ends the device, as does work on the host that takes five times as long
 * @param fallback why the device is the CPU although a card was wanted, or empty
 * @param hedge it backs up the WinningPoSt of the gateway in its process, and serves no other
 */
public record GpuSettings(
        Credits slots,
        long slotBytes,
        long hostBytes,
        int batch,
        Set<String> circuits,
        Set<String> keep,
        Duration idleRelease,
        Duration watchdog,
        String fallback,
        boolean hedge) {

    /** Budgets from this machine's memory, or its cgroup's limit: a sixth for slots, and two thirds for parameters. */
    public static GpuSettings defaults() {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new GpuSettings(
                new Credits(4, 2, 20),
                memory / 6,
                memory / 3 * 2,
                10,
                Set.of(),
                Set.of(),
                Duration.ZERO,
                Duration.ofMinutes(2),
                "",
                false);
    }

    public GpuSettings withSlots(Credits count, long bytes) {
        return new GpuSettings(count, bytes, hostBytes, batch, circuits, keep, idleRelease, watchdog, fallback, hedge);
    }

    public GpuSettings withHostBytes(long bytes) {
        return new GpuSettings(slots, slotBytes, bytes, batch, circuits, keep, idleRelease, watchdog, fallback, hedge);
    }

    public GpuSettings withBatch(int witnesses) {
        return new GpuSettings(
                slots, slotBytes, hostBytes, witnesses, circuits, keep, idleRelease, watchdog, fallback, hedge);
    }

    public GpuSettings withCircuits(Set<String> allowed) {
        return new GpuSettings(
                slots, slotBytes, hostBytes, batch, allowed, keep, idleRelease, watchdog, fallback, hedge);
    }

    public GpuSettings withKeep(Set<String> kept) {
        return new GpuSettings(
                slots, slotBytes, hostBytes, batch, circuits, kept, idleRelease, watchdog, fallback, hedge);
    }

    public GpuSettings withIdleRelease(Duration idle) {
        return new GpuSettings(slots, slotBytes, hostBytes, batch, circuits, keep, idle, watchdog, fallback, hedge);
    }

    public GpuSettings withWatchdog(Duration slice) {
        return new GpuSettings(slots, slotBytes, hostBytes, batch, circuits, keep, idleRelease, slice, fallback, hedge);
    }

    public GpuSettings withFallback(String reason) {
        return new GpuSettings(
                slots, slotBytes, hostBytes, batch, circuits, keep, idleRelease, watchdog, reason, hedge);
    }

    public GpuSettings asHedge() {
        return new GpuSettings(
                slots, slotBytes, hostBytes, batch, circuits, keep, idleRelease, watchdog, fallback, true);
    }

    boolean allows(String circuit) {
        return circuits.isEmpty() || circuits.contains(circuit);
    }

    public boolean keeps(String circuit, WorkClass work) {
        return keep.contains(circuit) || work == WorkClass.WINNING;
    }
}
