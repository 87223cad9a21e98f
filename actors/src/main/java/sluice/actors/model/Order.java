package sluice.actors.model;

/**
 * One attempt in full, as its gateway hands it to the GPU node and that node to synthesis.
 *
 * @param alone the job is suspected of killing nodes, and shares neither node with another
 */
public record Order(
        AttemptId attempt, JobSpec job, boolean alone, Peer gateway, Peer gpu, Peer synth, BufferRef input) {

    public boolean mayShareWith(Order other) {
        return alone == other.alone && (!alone || job.id().equals(other.job.id()));
    }
}
