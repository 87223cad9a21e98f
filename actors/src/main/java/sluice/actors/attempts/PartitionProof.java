package sluice.actors.attempts;

import sluice.actors.model.StageTimes;

/** One partition's verified proof, 192 bytes, with the nodes that made it. */
@SuppressWarnings("ArrayRecordComponent") // Never changed.
public record PartitionProof(int partition, byte[] proof, String gpu, String synth, StageTimes times) {}
