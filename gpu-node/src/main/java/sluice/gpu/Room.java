package sluice.gpu;

import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend.Footprint;

/**
 * Bytes of device and host memory: what the budgets leave for a circuit, or what a circuit takes of that.
 *
 * @param besideKept whether circuits that are kept have had their part first
 */
public record Room(long deviceBytes, long hostBytes, boolean besideKept) {
    /** What a circuit takes with so much of the device. What the device does not hold is on the host, byte for byte. */
    static Room taken(Footprint footprint, long deviceBytes) {
        if (deviceBytes >= footprint.residentDeviceBytes()) {
            return new Room(footprint.residentDeviceBytes(), footprint.leastHostBytes(), false);
        }
        long streamed = footprint.mostHostBytes() - (deviceBytes - footprint.leastDeviceBytes());
        return new Room(deviceBytes, Math.max(streamed, footprint.leastHostBytes()), false);
    }

    /**
     * What a circuit would take of this room.
     *
     * @throws SluiceException with the reason, if it does not fit
     */
    Room place(Footprint footprint) {
        Room taken = taken(footprint, deviceBytes);
        require(footprint.leastDeviceBytes(), deviceBytes, "at least %s of device memory");
        require(taken.hostBytes, hostBytes, "%s of host memory");
        return taken;
    }

    /** What is left once a circuit that is kept has taken its part. */
    Room less(Room kept) {
        return new Room(deviceBytes - kept.deviceBytes, hostBytes - kept.hostBytes, true);
    }

    static String size(long bytes) {
        return "%,d MiB".formatted(Math.ceilDiv(bytes, 1 << 20));
    }

    private void require(long needed, long left, String what) {
        if (needed > left) {
            throw new SluiceException("it needs " + what.replace("%s", size(needed)) + ", and the budget leaves "
                    + size(left) + (besideKept ? " beside the circuits that are kept" : ""));
        }
    }
}
