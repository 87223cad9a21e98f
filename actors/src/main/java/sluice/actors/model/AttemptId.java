package sluice.actors.model;

/** One try at one partition. A number is never used for two tries. */
public record AttemptId(String job, int partition, int number) {
    @Override
    public String toString() {
        return job + "/" + partition + "#" + number;
    }
}
