package sluice.actors.credit;

import java.util.List;
import sluice.actors.model.AttemptId;
import sluice.actors.model.BufferRef;
import sluice.actors.model.Order;
import sluice.actors.model.WorkClass;

/**
 * The work that a {@link GpuLedger} orders. No method blocks or calls back before it returns.
 *
 * <p>The device has two lanes. The main one runs one load, test or batch at a time. The other runs WinningPoSt between
 * the main lane's slices.
 */
public interface DeviceOrders {
    /** Takes a free slot of the order's class, which the ledger knows to exist. */
    BufferRef openSlot(Order order);

    /** Gives up the slot and abandons any work on it. Answered by {@link Ledger#freed}. */
    void closeSlot(AttemptId attempt);

    /** Pulls a witness into the slot. Answered by {@link GpuLedger#fetched} or {@link GpuLedger#fetchFailed}. */
    void fetch(Order order, BufferRef witness);

    /** Main lane. Evicts what it must. Answered by {@link GpuLedger#loaded} or {@link GpuLedger#loadFailed}. */
    void load(String circuit, WorkClass work);

    /** Main lane. Answered by {@link GpuLedger#laneFree}, unless the test fails and ends the device. */
    void test();

    /**
     * Proves witnesses of one circuit, in the lane of its class. Answered by {@link GpuLedger#proved}, {@link
     * GpuLedger#interrupted} or {@link GpuLedger#proofFailed}.
     */
    void prove(String circuit, WorkClass work, List<AttemptId> batch);
}
